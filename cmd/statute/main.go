// Statute enforces the status conventions of Kubernetes controllers.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"k8s.io/klog/v2"

	"github.com/statute-dev/statute/internal/terminal"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)
	// The commands report what client-go would log. serve sets its own logger.
	klog.SetLogger(logr.Discard())
	os.Exit(run(ctx, os.Args, genericiooptions.IOStreams{In: os.Stdin, Out: os.Stdout, ErrOut: os.Stderr}))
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

func run(ctx context.Context, args []string, streams genericiooptions.IOStreams) int {
	root := &cobra.Command{
		Use:   "statute",
		Short: "Enforce the status conventions of Kubernetes controllers",
		Long: "Statute enforces the status conventions of Kubernetes controllers.\n\n" +
			"Exit status: 0 clean, 1 findings or a failed wait, 2 bad usage or input.",
		Version: version(), SilenceErrors: true, SilenceUsage: true,
	}
	if strings.HasPrefix(filepath.Base(args[0]), "kubectl-") {
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl statute"}
	}
	root.AddCommand(serveCommand(), lintCommand(), scanCommand(), reportCommand(), replayCommand(),
		reconcileCommand(), orderCommand(), renderCommand(), configCommand(), versionCommand())
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	root.SetArgs(args[1:])
	root.SetIn(streams.In)
	root.SetOut(streams.Out)
	root.SetErr(streams.ErrOut)

	err := root.ExecuteContext(ctx)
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

func complain(w io.Writer, err error) {
	if err == nil {
		return
	}
	for line := range strings.Lines(terminal.Lines(err.Error())) {
		if line = strings.TrimSuffix(line, "\n"); line != "" {
			_, _ = fmt.Fprintln(w, "statute: "+line)
		}
	}
}

// notice tells the user something that is not part of the output.
func notice(cmd *cobra.Command, format string, args ...any) {
	_, _ = fmt.Fprintln(cmd.ErrOrStderr(), terminal.Line(fmt.Sprintf(format, args...)))
}
