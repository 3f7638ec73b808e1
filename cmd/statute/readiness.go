package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/cli-runtime/pkg/genericclioptions"

	"github.com/statute-dev/statute/cmd/statute/internal/cluster"
	"github.com/statute-dev/statute/cmd/statute/internal/input"
	"github.com/statute-dev/statute/cmd/statute/internal/terminal"
	"github.com/statute-dev/statute/cmd/statute/internal/trust"
	"github.com/statute-dev/statute/internal/config"
)

type readinessOptions struct {
	config       *configFlag
	kubectl      *genericclioptions.ConfigFlags
	format       *string
	flux, argoCD bool
	scripts      string
	// client is nil if the CRDs are in files.
	client *cluster.Client
}

func readinessCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "readiness [CRD... | PATH...]",
		Short: "For CRDs: say whether Helm and Flux wait for them, or print health checks",
		Long:  "Say whether Helm, Flux and kubectl wait for each CRD's controller, and what would make them.\nIt reads the cluster's CRDs, or those in files. Statute need not be installed.",
		Args:  oneStdin,
		Example: "  statute readiness\n  statute readiness config/crd\n  statute readiness --flux certificates.cert-manager.io\n" +
			"  statute readiness --argocd apps/shop > health.yaml",
	}
	o := &readinessOptions{config: newConfigFlag(cmd), kubectl: kubectlFlags(cmd), format: outputFlag(cmd)}
	cmd.ValidArgsFunction = completer{o.kubectl}.crdsOrFiles
	cmd.Flags().BoolVar(&o.flux, "flux", false, "print healthCheckExprs for a Kustomization or a HelmRelease")
	cmd.Flags().BoolVar(&o.argoCD, "argocd", false, "print health checks for argocd-cm")
	cmd.Flags().StringVar(&o.scripts, "argocd-scripts", "", "with --argocd, a copy of Argo CD's resource_customizations, whose scripts get a guard for stale statuses")
	cobra.CheckErr(cmd.MarkFlagDirname("argocd-scripts"))
	cmd.MarkFlagsMutuallyExclusive("flux", "argocd", "output")
	cmd.RunE = o.run
	return cmd
}

func (o *readinessOptions) run(cmd *cobra.Command, args []string) error {
	if o.scripts != "" && !o.argoCD {
		return errors.New("--argocd-scripts needs --argocd")
	}
	crds, err := o.read(cmd, args)
	if err != nil {
		return err
	}
	if o.flux || o.argoCD {
		return o.export(cmd, args, crds)
	}
	all := o.assess(cmd, crds)
	if len(all) == 0 {
		return errors.New("no CRD declares a status, so there is nothing to evaluate")
	}
	write := trust.WriteTable
	if *o.format == "json" {
		write = terminal.JSONLines[trust.Line]
	}
	return cmp.Or(write(cmd.OutOrStdout(), all), findings(slices.ContainsFunc(all, trust.Line.NeedsChange)))
}

func (o *readinessOptions) export(cmd *cobra.Command, args []string, crds []config.Resource) error {
	exporter := &trust.Exporter{Client: o.client, Version: version()}
	exporter.Notice = func(format string, args ...any) { notice(cmd, format, args...) }
	render := exporter.Flux
	if o.argoCD {
		render = (&trust.ArgoCD{Exporter: exporter, Scripts: o.scripts, Replaces: slices.ContainsFunc(args, isCRDName)}).Patch
	}
	document, err := render(cmd.Context(), crds)
	cmd.Print(document)
	return err
}

// isCRDName is true for what could be one, and is no file.
func isCRDName(arg string) bool {
	_, err := os.Stat(arg)
	return err != nil && strings.Count(arg, ".") > 1 && validation.IsDNS1123Subdomain(arg) == nil &&
		!slices.Contains([]string{".yaml", ".yml", ".json", ".gz"}, filepath.Ext(arg))
}

func (o *readinessOptions) read(cmd *cobra.Command, args []string) ([]config.Resource, error) {
	names := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return !isCRDName(arg) })
	switch {
	case len(names) == len(args):
		_, crds, err := o.readCluster(cmd, names)
		return crds, err
	case len(names) > 0:
		return nil, fmt.Errorf("there is no file %s; give either files or the names of a cluster's CRDs", names[0])
	case o.flux || o.argoCD:
		return o.readUsed(cmd, args)
	}
	given, err := o.config.read()
	if err != nil {
		return nil, err
	}
	crds, err := input.CRDs(given, args, cmd.InOrStdin())
	return trust.Distinct(crds), err
}

// readUsed keeps to the kinds of the manifests at some paths, if there are any. It asks the cluster for the CRDs that are not there.
func (o *readinessOptions) readUsed(cmd *cobra.Command, paths []string) ([]config.Resource, error) {
	manifests := &input.Manifests{Stdin: cmd.InOrStdin()}
	found := trust.Gather(manifests, paths)
	if err := readProblems(cmd, manifests, len(found.Definitions)+len(found.Used), "CRD and no custom resource"); err != nil {
		return nil, err
	}
	chosen, err := o.config.read()
	if err != nil {
		return nil, err
	}
	var stored []config.Resource
	if lacking := found.Lacking(nil); lacking != nil {
		if chosen, stored, err = o.readCluster(cmd, nil); err != nil {
			return nil, fmt.Errorf("the CRD of %s is not among the files: %w", lacking[0], err)
		}
	}
	for _, kind := range found.Lacking(stored) {
		notice(cmd, "%s is left out, since its CRD is neither among the files nor in the cluster.", kind)
	}
	return found.CRDs(chosen, stored), nil
}

func (o *readinessOptions) readCluster(cmd *cobra.Command, names []string) (_ *config.Config, crds []config.Resource, err error) {
	if o.client, err = connect(cmd, o.kubectl); err != nil {
		return nil, nil, fmt.Errorf("%w, or give files", err)
	}
	settings, err := o.config.readOrInstalled(o.client)
	if err != nil {
		return nil, nil, err
	}
	if len(names) == 0 {
		crds, err = o.client.CRDs(cmd.Context(), settings.Config)
	}
	for _, name := range names {
		crd, err := o.client.CRD(cmd.Context(), name)
		if err != nil {
			return nil, nil, err
		}
		crds = append(crds, settings.Config.Describe(crd))
	}
	return settings.Config, trust.Distinct(crds), err
}

func (o *readinessOptions) assess(cmd *cobra.Command, crds []config.Resource) (all []trust.Line) {
	status := terminal.NewStatus(cmd.ErrOrStderr())
	defer status.Clear()
	for i, crd := range crds {
		status.Show(fmt.Sprintf("[%d/%d] %s", i+1, len(crds), crd.Name()))
		lines, err := trust.Assess(cmd.Context(), o.client, crd.Retrofit())
		if err != nil {
			status.Clear()
			notice(cmd, "%s is evaluated by its schema alone: %v", crd.Name(), err)
		}
		all = append(all, lines...)
	}
	return all
}
