package main

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/statute-dev/statute/cmd/statute/internal/kind"
	"github.com/statute-dev/statute/cmd/statute/internal/reconcile"
	"github.com/statute-dev/statute/internal/config"
)

type reconcileOptions struct {
	reconcile.Requester
	selection    *selection
	config       *configFlag
	format       *string
	timeout      time.Duration
	force, reset bool
}

func reconcileCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reconcile (TYPE/NAME... | TYPE -l SELECTOR)",
		Short: "Request a reconcile and wait for it",
		Long: "Request a reconcile, wait until the controller has handled it, and then until the object is ready.\n" +
			"Without --config, the installed config and then the presets say which annotation to set.",
		Example: "  statute reconcile helmrelease/web -n shop --with-source\n  statute reconcile gitrepositories -l team=a --no-wait",
	}
	o := &reconcileOptions{selection: newSelection(cmd), config: newConfigFlag(cmd), format: outputFlag(cmd)}
	flags := cmd.Flags()
	flags.DurationVar(&o.timeout, "timeout", 5*time.Minute, "how long to wait in all, or 0 for ever")
	flags.BoolVar(&o.NoWait, "no-wait", false, "only make the request")
	flags.BoolVar(&o.WithDependencies, "with-dependencies", false, "reconcile what the objects depend on first")
	flags.BoolVar(&o.WithSource, "with-source", false, "reconcile the objects' sources first")
	flags.BoolVar(&o.force, "force", false, "set the force companion too, on the named objects")
	flags.BoolVar(&o.reset, "reset", false, "set the reset companion too, on the named objects")
	cmd.MarkFlagsMutuallyExclusive("no-wait", "with-dependencies")
	cmd.MarkFlagsMutuallyExclusive("no-wait", "with-source")
	cmd.RunE = o.run
	return cmd
}

func (o *reconcileOptions) run(cmd *cobra.Command, args []string) error {
	ctx, cancel := withTimeout(cmd.Context(), o.timeout)
	defer cancel()
	var targets []reconcile.Target
	err := within(ctx, func() (err error) {
		targets, err = o.targets(ctx, cmd, args)
		return err
	})
	if err != nil {
		return err
	}
	alone := len(targets) == 1 && !o.WithDependencies && !o.WithSource
	o.Notify = func(e kind.Event) {
		// The error says it for a single object.
		if e.State != kind.Failed || !alone || *o.format == "json" {
			printRecord(cmd, *o.format, e)
		}
	}
	if err := o.Run(ctx, targets); err != nil {
		return failure{err}
	}
	return nil
}

func (o *reconcileOptions) targets(ctx context.Context, cmd *cobra.Command, args []string) (_ []reconcile.Target, err error) {
	if o.Kinds, err = o.config.finder(o.selection.kubectl); err != nil {
		return nil, err
	}
	o.Client = o.Kinds.Client
	if o.Mapper, err = o.selection.kubectl.ToRESTMapper(); err != nil {
		return nil, err
	}
	var selected []kind.Target
	err = o.selection.each(ctx, cmd, o.Kinds, args, func(t kind.Target) { selected = append(selected, t) })
	if err != nil {
		return nil, err
	}
	companions := map[*kind.Kind][]string{}
	var targets []reconcile.Target
	for _, t := range selected {
		_, known := companions[t.Kind]
		if !known && !t.HasNoController() {
			if companions[t.Kind], err = o.prepare(cmd, t.Kind); err != nil {
				return nil, err
			}
		}
		targets = append(targets, reconcile.Target{Target: t, Companions: companions[t.Kind]})
	}
	return targets, nil
}

// prepare says what is assumed about a kind, and returns the companions to set.
func (o *reconcileOptions) prepare(cmd *cobra.Command, k *kind.Kind) (companions []string, err error) {
	if err := reconcile.CanRequest(k); err != nil {
		return nil, err
	}
	resource := k.Resource.GroupResource()
	if o.config.path == "" && k.CRD.Policy.Name == config.DefaultsName && strings.Contains(k.RequestKey(), "fluxcd.io") {
		notice(cmd, "No preset knows %s, so Flux's key %s is used. Give --config for another.", resource, k.RequestKey())
	}
	for word, wanted := range map[string]bool{"force": o.force, "reset": o.reset} {
		if !wanted {
			continue
		}
		key, err := reconcile.Companion(k, word)
		if err != nil {
			return nil, err
		}
		companions = append(companions, key)
	}
	if o.NoWait {
		return companions, nil
	}
	if k.Unchecked && k.Request.HandledPath() != nil {
		notice(cmd, "You may not read the CRD %s, so its acknowledgement field is assumed to exist.", resource)
	}
	return companions, reconcile.CanWait(k)
}
