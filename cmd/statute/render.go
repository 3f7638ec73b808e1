package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	certutil "k8s.io/client-go/util/cert"

	"github.com/statute-dev/statute/cmd/statute/internal/cluster"
	"github.com/statute-dev/statute/cmd/statute/internal/input"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/webhook"
)

type renderOptions struct {
	webhook.Static
	config         *configFlag
	kubectl        *genericclioptions.ConfigFlags
	format         *string
	paths          []string
	caFile         string
	builtin, apply bool
}

func renderCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "render",
		Short: "Print the webhook configurations that serve would register, or built-in policies",
		Long: "Print the webhook configurations that serve would register, or built-in policies that need no server.\n" +
			"If --config is a values file or the chart's ConfigMap, its registration settings are the flags' defaults.",
		Args: cobra.NoArgs,
		Example: "  statute render --config values.yaml -n statute-system --apply\n" +
			"  statute render --builtin --config values.yaml | kubectl apply -f -",
	}
	o := &renderOptions{config: newConfigFlag(cmd), kubectl: kubectlFlags(cmd), format: outputFlag(cmd, "yaml")}
	flags := cmd.Flags()
	o.Registration.BindFlags(flags)
	flags.StringArrayVar(&o.paths, "crds", nil, "file or folder of CRDs, instead of the cluster's; repeatable")
	flags.StringVar(&o.caFile, "ca-file", "", "CA to put in each webhook; leave it out if cert-manager injects one")
	flags.BoolVar(&o.builtin, "builtin", false, "print ValidatingAdmissionPolicies and bindings instead")
	flags.BoolVar(&o.apply, "apply", false, "put the webhooks into the cluster's two configurations, and print nothing")
	cmd.MarkFlagsMutuallyExclusive("builtin", "apply")
	cmd.MarkFlagsMutuallyExclusive("crds", "apply")
	cmd.RunE = o.run
	return cmd
}

func (o *renderOptions) run(cmd *cobra.Command, _ []string) error {
	if err := o.complete(cmd); err != nil {
		return err
	}
	if o.builtin {
		return o.printBuiltins(cmd)
	}
	var documents [][]byte
	var unfiltered []string
	var err error
	if o.apply {
		unfiltered, err = o.Apply(cmd.Context())
	} else {
		documents, unfiltered, err = o.Render(cmd.Context())
	}
	if err != nil {
		return err
	}
	if len(unfiltered) > 0 {
		notice(cmd, "Some match conditions did not fit. These resources are sent every time, and fail open: %s", strings.Join(unfiltered, ", "))
	}
	return printDocuments(cmd, *o.format, documents...)
}

func (o *renderOptions) printBuiltins(cmd *cobra.Command) error {
	documents, leftOut, err := o.Builtins()
	if err != nil {
		return err
	}
	if len(documents) == 0 {
		return fmt.Errorf("no CRD is enrolled, so there is no policy; give --config, or CRDs with the label %s", config.ModeLabel)
	}
	if slices.ContainsFunc(documents, func(document []byte) bool { return len(document) > validation.TotalAnnotationSizeLimitB }) {
		notice(cmd, "A policy is too long for a client-side apply. Use `kubectl apply --server-side`.")
	}
	for _, what := range leftOut {
		notice(cmd, "left out: %s", what)
	}
	return printDocuments(cmd, *o.format, documents...)
}

func (o *renderOptions) complete(cmd *cobra.Command) error {
	if err := oneStdin(cmd, o.paths); err != nil {
		return err
	}
	settings, err := o.config.settings()
	if err != nil {
		return err
	}
	if strings.EqualFold(settings.Chart.Registration.Mode, "Disabled") && !o.builtin {
		return errors.New("registration.mode is Disabled in --config, so nothing is to be registered")
	}
	o.Config = settings.Config
	o.follow(cmd.Flags(), settings.Chart)
	if o.CABundle, err = readCA(o.caFile); err != nil {
		return err
	}
	if o.paths != nil {
		o.CRDs, err = input.CRDs(o.Config, o.paths, cmd.InOrStdin())
		return err
	}
	client, err := connect(cmd, o.kubectl)
	if err != nil {
		return fmt.Errorf("%w, or give --crds", err)
	}
	o.Cluster = client.Objects
	o.CRDs, err = client.CRDs(cmd.Context(), o.Config)
	return err
}

// follow takes from the chart's values what no flag gives.
func (o *renderOptions) follow(flags *pflag.FlagSet, chart input.ChartValues) {
	r := &o.Registration
	if !flags.Changed("registration-name") {
		r.Name = cmp.Or(chart.FullnameOverride, r.Name)
	}
	if !flags.Changed("service-port") {
		r.ServicePort = cmp.Or(chart.Service.Port, r.ServicePort)
	}
	if !flags.Changed("fail-open") {
		r.FailOpen = chart.Registration.FailOpen
	}
	if r.URL == "" {
		r.ServiceNamespace = cmp.Or(r.ServiceNamespace, *o.kubectl.Namespace, chart.Namespace, cluster.UsualNamespace)
	}
	if flags.Changed("exclude-namespaces") {
		return
	}
	if chart.Registration.ExcludeNamespaces != nil {
		r.ExcludeNamespaces = chart.Registration.ExcludeNamespaces
	}
	if r.URL == "" && !o.builtin && !slices.Contains(r.ExcludeNamespaces, r.ServiceNamespace) {
		// The chart does the same, so that Statute cannot lock out its own pods.
		r.ExcludeNamespaces = append(r.ExcludeNamespaces, r.ServiceNamespace)
	}
}

// readCA keeps the certificates only, since the file may hold a key too.
func readCA(path string) ([]byte, error) {
	if path == "" {
		return nil, nil
	}
	cas, err := certutil.CertsFromFile(path)
	if err != nil {
		return nil, fmt.Errorf("--ca-file: %w", err)
	}
	return certutil.EncodeCertificates(cas...)
}
