package main

import (
	"bytes"
	"errors"
	"fmt"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"sigs.k8s.io/yaml"

	"github.com/statute-dev/statute/cmd/statute/internal/conform"
	"github.com/statute-dev/statute/cmd/statute/internal/finding"
	"github.com/statute-dev/statute/cmd/statute/internal/kind"
)

type conformOptions struct {
	conform.Options
	config       *configFlag
	kubectl      *genericclioptions.ConfigFlags
	format       *string
	file, update string
}

func conformCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "conform -f FILE --update PATCH",
		Short: "Grade a running controller",
		Long: "Grade a running controller. It creates the object in FILE, waits until it is ready, applies the merge patch,\n" +
			"waits again, requests a reconcile, watches while it is idle, and deletes it. Statute need not be installed.",
		Args:    cobra.NoArgs,
		Example: `  statute conform -f config/samples/widget.yaml --update '{"spec":{"size":2}}'`,
	}
	o := &conformOptions{config: newConfigFlag(cmd), kubectl: kubectlFlags(cmd), format: outputFlag(cmd)}
	flags := cmd.Flags()
	flags.StringVarP(&o.file, "filename", "f", "", "file with one object that does not exist yet, or - for standard input")
	flags.StringVar(&o.update, "update", "", "merge patch that changes its spec, as JSON or YAML")
	flags.DurationVar(&o.Timeout, "timeout", time.Minute, "how long each wait may take")
	flags.DurationVar(&o.Idle, "idle", 10*time.Second, "how long to watch at the end")
	cobra.CheckErr(errors.Join(cmd.MarkFlagRequired("filename"), cmd.MarkFlagRequired("update")))
	cmd.RunE = o.run
	return cmd
}

func (o *conformOptions) run(cmd *cobra.Command, _ []string) error {
	if err := o.complete(cmd); err != nil {
		return err
	}
	// Neither Ctrl-C nor a closed pipe may leave the object behind.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := interruptible(cmd)
	defer stop()
	remarks, err := conform.Run(ctx, o.Options)
	if err != nil {
		return err
	}
	sample := o.Target.Object
	about := finding.Subject{Kind: sample.GetKind(), Version: o.Target.Kind.Resource.Version, File: o.file, Line: 1}.Of(sample)
	found := false
	for _, remark := range remarks {
		f := about.With(remark)
		found = found || f.Counts()
		if err := f.Write(cmd.OutOrStdout(), *o.format == "json"); err != nil {
			return err
		}
	}
	if !found {
		notice(cmd, "The controller conforms.")
	}
	return findings(found)
}

func (o *conformOptions) complete(cmd *cobra.Command) (err error) {
	if o.Timeout <= 0 || o.Idle < 0 {
		return errors.New("--timeout must be above 0, and --idle cannot be negative")
	}
	o.Update, err = yaml.YAMLToJSON([]byte(o.update))
	if err != nil || !bytes.HasPrefix(o.Update, []byte("{")) {
		return errors.New(`--update is not a merge patch; want an object, such as {"spec":{"size":2}}`)
	}
	if err := oneStdin(cmd, []string{o.file}); err != nil {
		return err
	}
	kinds, err := o.config.finder(o.kubectl)
	if err != nil {
		return err
	}
	o.Client = kinds.Client
	var targets []kind.Target
	err = eachManifest(cmd.Context(), cmd, o.kubectl, kinds, []string{o.file}, func(t kind.Target) {
		targets = append(targets, t)
	})
	switch {
	case err != nil:
		return err
	case len(targets) > 1:
		return fmt.Errorf("%s has %d objects; apply the others first, and give conform the one to grade", o.file, len(targets))
	case !targets[0].Kind.Custom:
		return fmt.Errorf("%s: %s is not a custom resource", o.file, targets[0].Object.GetKind())
	}
	o.Target = targets[0]
	o.Notice = func(text string) { notice(cmd, "%s", text) }
	o.Timeline = func(conform.Moment) {}
	if *o.format == "text" {
		o.Timeline = (&conform.Timeline{To: cmd.ErrOrStderr()}).Print
	}
	return nil
}
