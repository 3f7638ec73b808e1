package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/statute-dev/statute/cmd/statute/internal/kind"
	"github.com/statute-dev/statute/cmd/statute/internal/terminal"
	"github.com/statute-dev/statute/cmd/statute/internal/wait"
)

func waitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "wait (TYPE/NAME... | TYPE -l SELECTOR | -f PATH)",
		Short: "Wait until objects are ready for their current generation",
		Long: "Wait until objects are ready for their current generation. No status is not ready, and an object\n" +
			"that has stalled ends the wait at once. Statute need not be installed.",
		Example: "  statute wait certificate/web -n shop\n  kubectl apply -f deploy && statute wait -f deploy --timeout 10m",
	}
	objects, flag, format := newSelection(cmd).withFiles(cmd), newConfigFlag(cmd), outputFlag(cmd)
	waiter := &wait.Waiter{}
	cmd.Flags().BoolVar(&waiter.FailFast, "fail-fast", false, "also end at a failure that the controller may retry")
	cmd.Flags().BoolVar(&waiter.AllowUnclear, "allow-unclear", false, "pass a status that no dialect can read, with a warning")
	cmd.Flags().DurationVar(&waiter.Grace, "grace", 10*time.Second, "how long after a change of spec to doubt a status that gives no generation")
	timeout := cmd.Flags().Duration("timeout", 5*time.Minute, "how long to wait in all, or 0 for ever")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, cancel := withTimeout(cmd.Context(), *timeout)
		defer cancel()
		waiter.Everywhere = objects.everywhere
		if deadline, hasOne := ctx.Deadline(); hasOne {
			waiter.LastCall = deadline.Add(-min(time.Second, *timeout/2))
		}
		status := terminal.NewStatus(cmd.ErrOrStderr())
		defer status.Clear()
		waiter.Notify = func(e kind.Event, ready, all int) {
			status.Clear()
			// The error says it.
			if e.State != kind.Failed || *format == "json" {
				printRecord(cmd, *format, e)
			}
			if e.Warning != "" {
				notice(cmd, "warning: %s: %s", e.Subject(), e.Warning)
			}
			status.Show(fmt.Sprintf("%d of %d ready", ready, all))
		}
		waiter.Unclear = func(t kind.Target) {
			if !waiter.AllowUnclear {
				status.Clear()
				explainUnclear(cmd, t)
			}
		}
		err := within(ctx, func() (err error) {
			if waiter.Kinds, err = flag.finder(objects.kubectl); err != nil {
				return err
			}
			return objects.each(ctx, cmd, waiter.Kinds, args, waiter.Add)
		})
		if err != nil {
			return err
		}
		if err := waiter.Run(ctx); err != nil {
			return failure{err}
		}
		return nil
	}
	return cmd
}

func explainUnclear(cmd *cobra.Command, t kind.Target) {
	notice(cmd, "Statute cannot tell whether %s is ready. Pass it with --allow-unclear, or write a dialect for --config.", t)
	cmd.PrintErr(t.Kind.Health.Suggest(t.Kind.Resource.Resource, t.Object.Object))
}
