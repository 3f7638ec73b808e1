package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	certutil "k8s.io/client-go/util/cert"
	"sigs.k8s.io/yaml"

	"github.com/statute-dev/statute/internal/input"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/webhook"
)

func renderCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "render", Short: "Print the webhook configurations that serve would register", Args: cobra.NoArgs,
		Example: "  statute render --config values.yaml -n statute-system | kubectl apply --server-side --field-manager=statute -f -",
	}
	var registration webhook.Registration
	registration.BindFlags(cmd.Flags())
	readConfig, kubectl, output := configFlag(cmd), kubectlFlags(cmd), outputFlag(cmd, "yaml")
	paths := cmd.Flags().StringArray("crds", nil, "file or folder of CRDs, instead of the cluster's; repeatable")
	caFile := cmd.Flags().String("ca-file", "", "CA to put in each entry; leave it out if cert-manager injects one")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		config, err := readConfig()
		if err != nil {
			return err
		}
		ca, err := readCA(*caFile)
		if err != nil {
			return err
		}
		crds, err := readCRDs(cmd, config, kubectl, *paths)
		if err != nil {
			return err
		}
		if registration.URL == "" {
			registration.ServiceNamespace = cmp.Or(registration.ServiceNamespace, *kubectl.Namespace, "statute-system")
			if !cmd.Flags().Changed("exclude-namespaces") {
				// The chart does the same, so that Statute cannot lock out its own pods.
				registration.ExcludeNamespaces = append(registration.ExcludeNamespaces, registration.ServiceNamespace)
			}
		}
		documents, unfiltered, err := webhook.Render(config, crds, registration, ca)
		if err != nil {
			return err
		}
		if len(unfiltered) > 0 {
			notice(cmd, "Some filters did not fit. These resources are sent unfiltered and fail open: %s", strings.Join(unfiltered, ", "))
		}
		for _, document := range documents {
			format := "%s\n"
			if *output != "json" {
				format = "---\n%s"
				if document, err = yaml.JSONToYAML(document); err != nil {
					return err
				}
			}
			if _, err := fmt.Fprintf(cmd.OutOrStdout(), format, document); err != nil {
				return err
			}
		}
		return nil
	}
	return cmd
}

// readCA keeps the certificates only, since the file may hold a key too.
func readCA(path string) ([]byte, error) {
	if path == "" {
		return nil, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("--ca-file: %w", err)
	}
	cas, err := certutil.ParseCertsPEM(data)
	if err != nil {
		return nil, fmt.Errorf("--ca-file %s: %w", path, err)
	}
	return certutil.EncodeCertificates(cas...)
}

func readCRDs(cmd *cobra.Command, config *policies.Config, kubectl *genericclioptions.ConfigFlags, paths []string) ([]policies.CRD, error) {
	if len(paths) > 0 {
		return input.ReadCRDs(config, paths, cmd.InOrStdin())
	}
	client, err := connect(cmd, kubectl)
	if err != nil {
		return nil, fmt.Errorf("%w, or give --crds", err)
	}
	return client.CRDs(cmd.Context(), config)
}
