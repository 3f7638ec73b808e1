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
	"github.com/statute-dev/statute/policies"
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
		Short: "Say which tools can trust each CRD's status, and name or print the cure",
		Long:  "Say which tools can trust each CRD's status, and name or print the cure.\nIt reads the cluster's CRDs, or those in files. Statute need not be installed.",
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
	config, crds, err := o.read(cmd, args)
	if err != nil {
		return err
	}
	if o.flux || o.argoCD {
		return o.export(cmd, args, config, crds)
	}
	all := o.judge(cmd, config, crds)
	if len(all) == 0 {
		return errors.New("no CRD declares a status, so there is nothing to judge")
	}
	write := trust.WriteTable
	if *o.format == "json" {
		write = terminal.JSONLines[policies.Trust]
	}
	needsCure := func(t policies.Trust) bool { return t.Cure != policies.CureNone }
	return cmp.Or(write(cmd.OutOrStdout(), all), findings(slices.ContainsFunc(all, needsCure)))
}

func (o *readinessOptions) export(cmd *cobra.Command, args []string, config *policies.Config, crds []policies.CRD) error {
	exporter := &trust.Exporter{Config: config, Client: o.client, Version: version()}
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

func (o *readinessOptions) read(cmd *cobra.Command, args []string) (*policies.Config, []policies.CRD, error) {
	names := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return !isCRDName(arg) })
	switch len(names) {
	case len(args):
		return o.readCluster(cmd, names)
	case 0:
		if o.flux || o.argoCD {
			return o.readUsed(cmd, args)
		}
		config, err := o.config.read()
		if err != nil {
			return nil, nil, err
		}
		crds, err := input.CRDs(config, args, cmd.InOrStdin())
		return config, trust.Distinct(crds), err
	}
	return nil, nil, fmt.Errorf("there is no file %s; give either files or the names of a cluster's CRDs", names[0])
}

// readUsed keeps to the kinds of the manifests at some paths, if there are any. It asks the cluster for the CRDs that are not there.
func (o *readinessOptions) readUsed(cmd *cobra.Command, paths []string) (*policies.Config, []policies.CRD, error) {
	manifests := &input.Manifests{Stdin: cmd.InOrStdin()}
	found := trust.Gather(manifests, paths)
	if err := readFaults(cmd, manifests, len(found.Definitions)+len(found.Used), "CRD and no custom resource"); err != nil {
		return nil, nil, err
	}
	config, err := o.config.read()
	var stored []policies.CRD
	if lacking := found.Lacking(nil); err == nil && lacking != nil {
		if config, stored, err = o.readCluster(cmd, nil); err != nil {
			err = fmt.Errorf("the CRD of %s is not among the files: %w", lacking[0], err)
		}
	}
	if err != nil {
		return nil, nil, err
	}
	for _, kind := range found.Lacking(stored) {
		notice(cmd, "%s is left out, since its CRD is neither among the files nor in the cluster.", kind)
	}
	return config, found.CRDs(config, stored), nil
}

func (o *readinessOptions) readCluster(cmd *cobra.Command, names []string) (config *policies.Config, crds []policies.CRD, err error) {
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

func (o *readinessOptions) judge(cmd *cobra.Command, config *policies.Config, crds []policies.CRD) []policies.Trust {
	status := terminal.NewStatus(cmd.ErrOrStderr())
	defer status.Clear()
	var all []policies.Trust
	for i, crd := range crds {
		if o.client == nil {
			all = append(all, trust.OfSchema(config.Inspector(crd))...)
			continue
		}
		status.Show(fmt.Sprintf("[%d/%d] %s", i+1, len(crds), crd.GroupResource()))
		versions, err := trust.OfStored(cmd.Context(), o.client, config.Inspector(crd))
		if err != nil {
			status.Clear()
			notice(cmd, "%s is judged by its schema alone: %v", crd.GroupResource(), err)
		}
		all = append(all, versions...)
	}
	return all
}
