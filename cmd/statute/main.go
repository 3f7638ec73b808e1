// Statute enforces the status conventions of Kubernetes controllers.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"k8s.io/klog/v2"
)

func main() {
	// The commands report what client-go would log. serve sets its own logger.
	klog.SetLogger(logr.Discard())
	os.Exit(run(context.Background(), os.Args, genericiooptions.IOStreams{In: os.Stdin, Out: os.Stdout, ErrOut: os.Stderr}))
}

// failure ends a command with status 1. Without a cause, the output has said it all.
type failure struct{ cause error }

func (f failure) Error() string { return fmt.Sprint(f.cause) }

// findings is the error for a command that found something.
func findings(found bool) error {
	if found {
		return failure{}
	}
	return nil
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "statute",
		Short: "Enforce the status conventions of Kubernetes controllers",
		Long: "Statute enforces the status conventions of Kubernetes controllers.\n\n" +
			"Exit status: 0 clean, 1 findings or a failed wait, 2 bad usage or input.",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	group("Enforce and audit", lintCommand(), scanCommand(), reportCommand(), replayCommand(), conformCommand())
	group("Make your deployment tool wait", statusCommand(), waitCommand(), readinessCommand(), retrofitCommand(), reconcileCommand(), orderCommand())
	group("Operate", doctorCommand(), configCommand(), renderCommand(), serveCommand())
	root.AddCommand(versionCommand())
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	return root
}

func run(ctx context.Context, args []string, streams genericiooptions.IOStreams) int {
	root := rootCommand()
	if strings.HasPrefix(filepath.Base(args[0]), "kubectl-") {
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl statute"}
	}
	out := &output{to: streams.Out}
	root.SetArgs(args[1:])
	root.SetIn(streams.In)
	root.SetOut(out)
	root.SetErr(streams.ErrOut)

	err := root.ExecuteContext(ctx)
	if out.err != nil {
		err = fmt.Errorf("the output is incomplete: %w", out.err)
	}
	if err == nil {
		return 0
	}
	status := 2
	if f, ok := errors.AsType[failure](err); ok {
		status, err = 1, f.cause
	}
	complain(streams.ErrOut, err)
	return status
}

// interruptible is for a command that has something to do before it ends. The first signal ends any other.
func interruptible(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)
	return ctx, stop
}
