package main

import (
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/statute-dev/statute/internal/catalog"
	"github.com/statute-dev/statute/internal/finding"
	"github.com/statute-dev/statute/internal/input"
	"github.com/statute-dev/statute/internal/lint"
	"github.com/statute-dev/statute/internal/terminal"
)

func lintCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "lint PATH...", Short: "Judge CRDs and manifests in files, folders or standard input", Args: needPaths,
		Example: "  statute lint config/crd deploy\n  helm template ./chart --include-crds | statute lint -\n  statute lint --patch crds > slots/kustomization.yaml",
	}
	readConfig, output, namespace := configFlag(cmd), outputFlag(cmd, "sarif"), namespaceFlag(cmd)
	patch := cmd.Flags().Bool("patch", false, "print a kustomize component that adds the missing observedGeneration slots")
	cmd.MarkFlagsMutuallyExclusive("patch", "output")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		config, err := readConfig()
		if err != nil {
			return err
		}
		manifests := input.ReadManifests(args, cmd.InOrStdin())
		entries, faults := catalog.New(config, manifests.Objects(), *namespace)
		faults = append(manifests.Faults, faults...)
		for _, template := range manifests.Templates {
			notice(cmd, "passed over %v", template)
		}
		if len(entries) == 0 && len(faults) == 0 {
			if faults = manifests.Templates; len(faults) == 0 {
				notice(cmd, "Found no Kubernetes object to judge.")
			}
		}
		if *patch {
			return errors.Join(lint.WritePatch(cmd.OutOrStdout(), config, entries), input.Join(faults))
		}
		found := lint.Judge(config, entries)
		if *output == "sarif" {
			err = lint.WriteSARIF(cmd.OutOrStdout(), version(), found, faults)
		} else {
			for _, f := range found {
				err = cmp.Or(err, writeFinding(cmd.OutOrStdout(), *output, f))
			}
		}
		return cmp.Or(err, input.Join(faults), findings(slices.ContainsFunc(found, finding.Finding.Counts)))
	}
	return cmd
}

func namespaceFlag(cmd *cobra.Command) *string {
	return cmd.Flags().StringP("namespace", "n", "default", "namespace of the objects that state none")
}

func writeFinding(w io.Writer, format string, f finding.Finding) error {
	if format == "json" {
		return terminal.JSON(w).Encode(f)
	}
	return f.WriteText(w)
}
