package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/statute-dev/statute/cmd/statute/internal/finding"
	"github.com/statute-dev/statute/cmd/statute/internal/input"
	"github.com/statute-dev/statute/cmd/statute/internal/lint"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
)

type lintOptions struct {
	config                    *configFlag
	format, namespace, failOn *string
	manifests                 input.Manifests
	patch, retrofit           bool
}

func lintCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lint PATH...",
		Short: "Check CRDs and manifests in files, folders or standard input",
		Args:  needPaths,
		Example: "  statute lint config/crd deploy --exclude vendor\n" +
			"  helm template ./chart --include-crds | statute lint -\n" +
			"  statute lint --patch --retrofit crds > retrofit/kustomization.yaml",
	}
	o := &lintOptions{
		config:    newConfigFlag(cmd),
		format:    outputFlag(cmd, "sarif"),
		namespace: namespaceFlag(cmd),
		failOn:    choiceFlag(cmd, "fail-on", "", "lowest severity that gives exit status 1", "warning", "error"),
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&o.manifests.Exclude, "exclude", nil, "glob of the files and folders to leave out; repeatable")
	flags.BoolVar(&o.patch, "patch", false, "print a kustomize component that adds the missing observedGeneration fields")
	flags.BoolVar(&o.retrofit, "retrofit", false, "with --patch, make the retrofit's edit instead")
	cmd.MarkFlagsMutuallyExclusive("patch", "output")
	cmd.RunE = o.run
	return cmd
}

func (o *lintOptions) run(cmd *cobra.Command, paths []string) error {
	if o.retrofit && !o.patch {
		return errors.New("--retrofit needs --patch")
	}
	for _, pattern := range o.manifests.Exclude {
		if !input.ValidGlob(pattern) {
			return fmt.Errorf("--exclude %q is not a glob", pattern)
		}
	}
	config, err := o.config.read()
	if err != nil {
		return err
	}
	o.manifests.Stdin = cmd.InOrStdin()
	if o.patch {
		return o.writePatch(cmd, config, paths)
	}
	linter := lint.New(config, *o.namespace)
	o.manifests.Kustomization = linter.AddKustomization
	o.manifests.Each(paths, linter.Add)
	problems := readProblems(cmd, &o.manifests, linter.Objects(), "Kubernetes object")
	found, err := linter.Findings()
	return cmp.Or(o.write(cmd.OutOrStdout(), found), errors.Join(problems, err), findings(slices.ContainsFunc(found, o.fails)))
}

func (o *lintOptions) fails(f finding.Located) bool {
	return f.Severity == check.Error || f.Counts() && *o.failOn == "warning"
}

func (o *lintOptions) write(w io.Writer, found []finding.Located) error {
	if *o.format == "sarif" {
		return lint.WriteSARIF(w, version(), found, o.manifests.Problems)
	}
	for _, f := range found {
		if err := f.Write(w, *o.format == "json"); err != nil {
			return err
		}
	}
	return nil
}

func (o *lintOptions) writePatch(cmd *cobra.Command, config *config.Config, paths []string) error {
	patcher := &lint.Patcher{Config: config, Retrofit: o.retrofit}
	o.manifests.Each(paths, patcher.Add)
	problems := readProblems(cmd, &o.manifests, patcher.Objects(), "CRD")
	if patcher.Objects() == 0 {
		return problems
	}
	return errors.Join(patcher.Write(cmd.OutOrStdout()), problems)
}
