package main

import (
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/go-logr/logr"
	"github.com/go-logr/zapr"
	"github.com/spf13/cobra"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"k8s.io/klog/v2"
	crlog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/statute-dev/statute/cmd/statute/internal/terminal"
	"github.com/statute-dev/statute/webhook"
)

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "serve",
		Short:   "Run the webhook",
		Long:    "Run the webhook. Decisions go to standard output, and the server's own log to standard error.",
		Args:    cobra.NoArgs,
		Example: "  statute serve --config /etc/statute/config.yaml",
	}
	var options webhook.Options
	options.BindFlags(cmd.Flags())
	flag, kubectl := newConfigFlag(cmd), kubectlFlags(cmd)
	level := choiceFlag(cmd, "log-level", "", "detail of the server's own log", "info", "debug", "error")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		settings, err := flag.settings()
		if err != nil {
			return err
		}
		options.Config, options.ConfigDigest = settings.Config, settings.Digest
		if options.REST, err = restConfig(kubectl); err != nil {
			return err
		}
		if options.Namespace, _, err = kubectl.ToRawKubeConfigLoader().Namespace(); err != nil {
			return err
		}
		options.Decisions = terminal.Writer{To: unwatched(cmd)}
		if options.Log, err = serverLog(cmd.ErrOrStderr(), *level); err != nil {
			return err
		}
		crlog.SetLogger(options.Log)
		klog.SetLogger(options.Log)
		options.Log.Info("starting", "version", version(), "config", options.Config.Hash)
		return webhook.Run(untilSignal(cmd.Context()), options)
	}
	return cmd
}

// untilSignal tells Ctrl-C, which ends the server at once, from the SIGTERM of a rollout. A closed log does not end it.
func untilSignal(parent context.Context) context.Context {
	signal.Ignore(syscall.SIGPIPE)
	ctx, cancel := context.WithCancelCause(parent)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		var cause error
		if <-signals == os.Interrupt {
			cause = webhook.ErrInterrupted
		}
		signal.Stop(signals)
		cancel(cause)
	}()
	return ctx
}

func serverLog(w io.Writer, levelName string) (logr.Logger, error) {
	level, err := zapcore.ParseLevel(levelName)
	encoding := zap.NewProductionEncoderConfig()
	encoding.EncodeTime = zapcore.RFC3339TimeEncoder
	core := zapcore.NewCore(zapcore.NewJSONEncoder(encoding), zapcore.Lock(zapcore.AddSync(terminal.Writer{To: w})), level)
	return zapr.NewLogger(zap.New(core)), err
}
