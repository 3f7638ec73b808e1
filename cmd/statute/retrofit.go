package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericclioptions"

	"github.com/statute-dev/statute/cmd/statute/internal/retrofitter"
	"github.com/statute-dev/statute/cmd/statute/internal/terminal"
)

type retrofitOptions struct {
	retrofitter.Retrofitter
	config    *configFlag
	kubectl   *genericclioptions.ConfigFlags
	format    *string
	undo, all bool
}

func retrofitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "retrofit (CRD... | --all)",
		Short: "Make helm --wait and Flux wait for a CRD's controller",
		Long: "Let the installed Statute repair the CRDs' objects, label the CRDs, wait until it has changed their schemas, and\n" +
			"update the stored objects. It refuses a CRD if an object that reads as ready would no longer be. --undo needs no server.",
		Example: "  statute retrofit certificates.cert-manager.io\n  statute retrofit queues.sqs.services.k8s.aws --assume\n  statute retrofit --all --dry-run\n  statute retrofit --all --undo",
	}
	o := &retrofitOptions{config: newConfigFlag(cmd), kubectl: kubectlFlags(cmd), format: outputFlag(cmd)}
	cmd.ValidArgsFunction = completer{o.kubectl}.crds
	flags := cmd.Flags()
	flags.BoolVar(&o.undo, "undo", false, "take the retrofit out again")
	flags.BoolVar(&o.all, "all", false, "every CRD that it helps or, with --undo, that has it")
	flags.BoolVar(&o.DryRun, "dry-run", false, "change nothing")
	flags.BoolVar(&o.Force, "force", false, "go on even if ready objects would keep Helm waiting, or something else keeps the CRD")
	flags.DurationVar(&o.Timeout, "timeout", 30*time.Second, "how long to wait for the server at each step")
	flags.Bool("translate", false, "show kstatus work and failure in any words; unless given, only where the conditions are known to take another writer")
	flags.Bool("assume", false, "take each status write to be about the stored generation, for a controller that gives none")
	for _, name := range []string{"force", "translate", "assume"} {
		cmd.MarkFlagsMutuallyExclusive("undo", name)
	}
	cmd.RunE = o.run
	return cmd
}

func (o *retrofitOptions) run(cmd *cobra.Command, names []string) (err error) {
	if o.all == (len(names) > 0) {
		return errors.New("give the names of CRDs, or --all")
	}
	o.Translate, o.Assume = chosen(cmd, "translate"), chosen(cmd, "assume")
	if o.Client, err = connect(cmd, o.kubectl); err != nil {
		return err
	}
	settings, err := o.config.readOrInstalled(o.Client)
	if err != nil && o.undo && o.config.path == "" {
		// The way back must not depend on what is being taken away.
		notice(cmd, "Using the default rules, since %v.", err)
		settings, err = o.config.settings()
	}
	if err != nil {
		return err
	}
	o.Config, o.Chart = settings.Config, settings.Chart
	if names, err = o.choose(cmd, names); err != nil {
		return err
	}
	status := terminal.NewStatus(cmd.ErrOrStderr())
	o.Progress = func(crd string, objects int) { status.Show(fmt.Sprintf("%d objects of %s", objects, crd)) }
	act := o.Apply
	if o.undo {
		act = o.Undo
	}
	results := act(cmd.Context(), names)
	status.Clear()
	for _, result := range results {
		printRecord(cmd, *o.format, result)
		if *o.format != "json" {
			_, _ = fmt.Fprint(cmd.OutOrStdout(), result.Details())
		}
		for _, warning := range result.Warnings {
			notice(cmd, "warning: %s: %s", result.Name, warning)
		}
	}
	return findings(slices.ContainsFunc(results, func(r retrofitter.Result) bool {
		return r.Outcome == retrofitter.Refused || r.Outcome == retrofitter.Failed
	}))
}

// chosen is nil for a flag that was not given.
func chosen(cmd *cobra.Command, name string) *bool {
	if value, _ := cmd.Flags().GetBool(name); cmd.Flags().Changed(name) {
		return &value
	}
	return nil
}

// choose fails on a wrong name before anything is changed.
func (o *retrofitOptions) choose(cmd *cobra.Command, names []string) ([]string, error) {
	if o.all {
		all := o.Curable
		if o.undo {
			all = o.Undoable
		}
		names, err := all(cmd.Context())
		if err == nil && len(names) == 0 {
			notice(cmd, "No CRD needs a change.")
		}
		return names, err
	}
	for _, name := range names {
		if _, err := o.Client.CRD(cmd.Context(), name); err != nil {
			return nil, err
		}
	}
	return names, nil
}
