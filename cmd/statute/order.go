package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/statute-dev/statute/cmd/statute/internal/input"
	"github.com/statute-dev/statute/cmd/statute/internal/order"
	"github.com/statute-dev/statute/cmd/statute/internal/terminal"
)

func orderCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "order PATH...",
		Short:   "Print manifests with dependencies first",
		Args:    needPaths,
		Example: "  statute order releases | kubectl apply -f -",
	}
	flag, namespace := newConfigFlag(cmd), namespaceFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		config, err := flag.read()
		if err != nil {
			return err
		}
		sorter := order.New(config, *namespace)
		manifests := &input.Manifests{Stdin: cmd.InOrStdin(), Document: sorter.AddDocument}
		manifests.Each(args, sorter.Add)
		// What is not printed would not be applied, and might be pruned.
		manifests.Problems, manifests.PassedOver = append(manifests.Problems, manifests.PassedOver...), nil
		if err := readProblems(cmd, manifests, sorter.Objects(), "Kubernetes object"); err != nil {
			return err
		}
		out := cmd.OutOrStdout()
		if terminal.Is(out) {
			out = terminal.Writer{To: out}
		}
		err = sorter.Write(out)
		if _, isCycle := errors.AsType[order.CycleError](err); isCycle {
			return failure{err}
		}
		return err
	}
	return cmd
}
