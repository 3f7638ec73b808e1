package cluster

import (
	"context"
	"fmt"
	"hash/maphash"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/listing"
	"github.com/statute-dev/statute/internal/summary"
)

// maxRestarts ends a list that the API server's history never outlasts.
const maxRestarts = 5

// Each visits each object of a list once, and holds one at a time. If the list expires, it starts again.
func Each[T any](ctx context.Context, c *Client, source listing.Source, visit func(*T) error) error {
	source.Client = c.REST
	visited := map[uint64]bool{}
	seed := maphash.MakeSeed()
	for restarts := 0; ; restarts++ {
		_, err := listing.Each(ctx, source, func(item *T) error {
			named := any(item).(metav1.Object)
			key := maphash.String(seed, named.GetNamespace()+"/"+named.GetName())
			if visited[key] {
				return nil
			}
			visited[key] = true
			return visit(item)
		})
		if !listing.Expired(err) || restarts == maxRestarts {
			return err
		}
	}
}

// CRD gets one by its name.
func (c *Client) CRD(ctx context.Context, name string) (*apiextensionsv1.CustomResourceDefinition, error) {
	crd, err := c.Definitions.Get(ctx, name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil, fmt.Errorf("there is no CRD named %q; give its full name, as `kubectl get crds` does", name)
	}
	return crd, err
}

// CRDs returns the facts of all CRDs, in order of their names.
func (c *Client) CRDs(ctx context.Context, parsed *config.Config) ([]config.Resource, error) {
	var crds []config.Resource
	err := Each(ctx, c, listing.Source{Resource: summary.Resource()}, func(crd *apiextensionsv1.CustomResourceDefinition) error {
		crds = append(crds, parsed.Describe(crd))
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("cannot list CRDs: %w", err)
	}
	return crds, nil
}

// Discover returns nil for a resource that is not served. An aggregated API that is broken fails only its own group.
func (c *Client) Discover(resource schema.GroupResource) (*metav1.APIResource, error) {
	groups, err := c.discovery.ServerGroups()
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(groups.Groups, func(g metav1.APIGroup) bool { return g.Name == resource.Group })
	if at < 0 {
		return nil, nil
	}
	for _, version := range groups.Groups[at].Versions {
		list, err := c.discovery.ServerResourcesForGroupVersion(version.GroupVersion)
		if err != nil {
			return nil, err
		}
		for _, served := range list.APIResources {
			if served.Name == resource.Resource {
				served.Version = version.Version
				return &served, nil
			}
		}
	}
	return nil, nil
}

// Served lists the resources of each group that answers.
func (c *Client) Served() []schema.GroupResource {
	lists, _ := c.discovery.ServerPreferredResources()
	var all []schema.GroupResource
	for _, list := range lists {
		version, _ := schema.ParseGroupVersion(list.GroupVersion)
		for _, served := range list.APIResources {
			all = append(all, schema.GroupResource{Group: version.Group, Resource: served.Name})
		}
	}
	return all
}
