package main

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/cli-runtime/pkg/genericclioptions"

	"github.com/statute-dev/statute/cmd/statute/internal/cluster"
	"github.com/statute-dev/statute/internal/listing"
	"github.com/statute-dev/statute/internal/summary"
)

// completer offers what is in the cluster to a shell. A cluster that does not answer offers nothing.
type completer struct {
	kubectl *genericclioptions.ConfigFlags
}

const completionTimeout = 3 * time.Second

// names lists those of some objects that start with what is typed, each behind a prefix.
func (c completer) names(cmd *cobra.Command, source listing.Source, prefix, typed string) (names []string) {
	client, err := connect(cmd, c.kubectl)
	if err != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(cmd.Context(), completionTimeout)
	defer cancel()
	source.MetadataOnly = true
	_ = cluster.Each(ctx, client, source, func(o *metav1.PartialObjectMetadata) error {
		if strings.HasPrefix(prefix+o.Name, typed) {
			names = append(names, prefix+o.Name)
		}
		return nil
	})
	return names
}

func (c completer) namespaces(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	return c.names(cmd, listing.Source{Resource: corev1.SchemeGroupVersion.WithResource("namespaces")}, "", typed), cobra.ShellCompDirectiveNoFileComp
}

func (c completer) crds(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	return c.names(cmd, listing.Source{Resource: summary.Resource()}, "", typed), cobra.ShellCompDirectiveNoFileComp
}

// crdsOrFiles leaves the shell to offer files if no CRD fits.
func (c completer) crdsOrFiles(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	names, _ := c.crds(cmd, args, typed)
	return names, cobra.ShellCompDirectiveDefault
}

// objects offers a type, and then the names after TYPE/ or TYPE.
func (c completer) objects(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	kind, _, hasSlash := strings.Cut(typed, "/")
	prefix := kind + "/"
	switch {
	case hasSlash:
	case len(args) > 0 && !strings.Contains(args[0], "/"):
		kind, prefix = args[0], ""
	default:
		types, directive := c.crds(cmd, args, typed)
		return types, directive | cobra.ShellCompDirectiveNoSpace
	}
	source, err := c.sourceOf(kind)
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return c.names(cmd, source, prefix, typed), cobra.ShellCompDirectiveNoFileComp
}

func (c completer) sourceOf(kind string) (source listing.Source, err error) {
	*c.kubectl.Timeout = completionTimeout.String()
	if _, err := restConfig(c.kubectl); err != nil {
		return source, err
	}
	mapper, err := c.kubectl.ToRESTMapper()
	if err != nil {
		return source, err
	}
	found, err := mapper.KindFor(schema.ParseGroupResource(strings.ToLower(kind)).WithVersion(""))
	if err != nil {
		return source, err
	}
	mapping, err := mapper.RESTMapping(found.GroupKind(), found.Version)
	if err != nil {
		return source, err
	}
	source.Resource = mapping.Resource
	if mapping.Scope.Name() == meta.RESTScopeNameNamespace {
		source.Namespace, _, err = c.kubectl.ToRawKubeConfigLoader().Namespace()
	}
	return source, err
}
