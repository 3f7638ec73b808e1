package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/statute-dev/statute/cmd/statute/internal/cluster"
	"github.com/statute-dev/statute/cmd/statute/internal/input"
	"github.com/statute-dev/statute/cmd/statute/internal/kind"
	"github.com/statute-dev/statute/cmd/statute/internal/terminal"
)

// kubectlFlags binds the flags by which kubectl finds a cluster. The help has one line for all but the namespace.
func kubectlFlags(cmd *cobra.Command) *genericclioptions.ConfigFlags {
	flags := genericclioptions.NewConfigFlags(true)
	set := pflag.NewFlagSet("kubectl", pflag.ContinueOnError)
	flags.AddFlags(set)
	set.VisitAll(func(flag *pflag.Flag) { flag.Hidden = flag.Name != "namespace" })
	set.Lookup("namespace").Usage = "namespace, if not that of the current context"
	cmd.Flags().AddFlagSet(set)
	// A template of cobra's would make the linker keep every method.
	usage := cmd.UsageFunc()
	cmd.SetUsageFunc(func(cmd *cobra.Command) error {
		defer cmd.Println("\nIt also takes kubectl's flags, such as --kubeconfig and --context. See `kubectl options`.")
		return usage(cmd)
	})
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("namespace", completer{flags}.namespaces))
	return flags
}

func restConfig(flags *genericclioptions.ConfigFlags) (*rest.Config, error) {
	config, err := flags.ToRESTConfig()
	if err != nil {
		return nil, err
	}
	// With nothing configured, client-go falls back to whatever listens on a local port.
	if config.Host == clientcmd.ClusterDefaults.Server && *flags.APIServer == "" {
		if raw, err := flags.ToRawKubeConfigLoader().RawConfig(); err != nil || raw.CurrentContext == "" && *flags.Context == "" {
			return nil, errors.New("no cluster is configured; give --kubeconfig or --context, or set KUBECONFIG")
		}
	}
	config.UserAgent = "statute/" + version()
	return config, nil
}

func connect(cmd *cobra.Command, flags *genericclioptions.ConfigFlags) (*cluster.Client, error) {
	config, err := restConfig(flags)
	if err != nil {
		return nil, err
	}
	config.WarningHandler = rest.NewWarningWriter(terminal.Writer{To: cmd.ErrOrStderr()}, rest.WarningWriterOptions{Deduplicate: true})
	return cluster.Connect(config)
}

// eachManifest visits the objects in some files, each in the namespace in which kubectl would put it.
func eachManifest(ctx context.Context, cmd *cobra.Command, kubectl *genericclioptions.ConfigFlags, kinds *kind.Finder, paths []string, visit func(kind.Target)) error {
	namespace, _, err := kubectl.ToRawKubeConfigLoader().Namespace()
	if err != nil {
		return err
	}
	mapper, err := kubectl.ToRESTMapper()
	if err != nil {
		return err
	}
	found := 0
	manifests := &input.Manifests{Stdin: cmd.InOrStdin()}
	manifests.Each(paths, func(o *input.Object) *input.Error {
		t := kind.Target{Object: &unstructured.Unstructured{Object: o.Object}}
		mapping, err := mapper.RESTMapping(o.GroupVersionKind().GroupKind(), o.GroupVersionKind().Version)
		if err == nil {
			t.Kind, err = kinds.Of(ctx, mapping.Resource)
		}
		if err != nil {
			return o.Errorf("kind", "%w", err)
		}
		if mapping.Scope.Name() == meta.RESTScopeNameNamespace {
			t.Object.SetNamespace(cmp.Or(o.GetNamespace(), namespace))
		} else {
			t.Object.SetNamespace("")
		}
		found++
		visit(t)
		return nil
	})
	return readProblems(cmd, manifests, found, "Kubernetes object")
}
