package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/statute-dev/statute/internal/input"
	"github.com/statute-dev/statute/internal/order"
	"github.com/statute-dev/statute/internal/terminal"
)

func orderCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "order PATH...", Short: "Print manifests with dependencies first", Args: needPaths,
		Example: "  statute order releases | kubectl apply -f -",
	}
	readConfig, namespace := configFlag(cmd), namespaceFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		config, err := readConfig()
		if err != nil {
			return err
		}
		out := cmd.OutOrStdout()
		if terminal.Is(out) {
			out = terminal.Writer{To: out}
		}
		err = order.Write(out, config, input.ReadManifests(args, cmd.InOrStdin()), *namespace)
		if _, isCycle := errors.AsType[order.CycleError](err); isCycle {
			return failure{err}
		}
		return err
	}
	return cmd
}
