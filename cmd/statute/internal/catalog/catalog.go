// Package catalog relates manifests to their CRDs, without a cluster.
package catalog

import (
	"cmp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/statute-dev/statute/cmd/statute/internal/input"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/summary"
)

// Type is a kind of custom resource.
type Type struct{ config.Resource }

// Catalog learns kinds from the CRDs that it is shown.
type Catalog struct {
	config *config.Config
	types  map[schema.GroupKind]*Type
	// specPaths are the fields of spec that some rule reads. With those and its metadata, a manifest is evaluated as it would be whole.
	specPaths []fieldpath.Path
}

// New returns one that knows no CRD.
func New(c *config.Config) *Catalog {
	paths := c.ForLabelled.Rules.SchemaPaths()
	for _, p := range c.Active {
		paths = append(paths, p.Rules.SchemaPaths()...)
	}
	paths = slices.DeleteFunc(paths, func(path fieldpath.Path) bool { return path[0] != "spec" })
	slices.SortFunc(paths, slices.Compare)
	return &Catalog{config: c, types: map[schema.GroupKind]*Type{}, specPaths: slices.CompactFunc(paths, slices.Equal)}
}

// Learn returns the type that an object defines, or nil if it is no CRD.
func (c *Catalog) Learn(o *input.Object) (*Type, *input.Error) {
	definition, problem := o.CRD()
	if definition == nil {
		return nil, problem
	}
	return c.add(c.config.Describe(definition)), nil
}

func (c *Catalog) add(crd config.Resource) *Type {
	t := &Type{crd}
	c.types[schema.GroupKind{Group: crd.Group, Kind: crd.Kind}] = t
	return t
}

// TypeOf is nil for a built-in kind. Ask once all CRDs are learnt: a kind
// without one is taken to be namespaced, with the usual plural.
func (c *Catalog) TypeOf(gvk schema.GroupVersionKind) *Type {
	if t := c.types[gvk.GroupKind()]; t != nil || !MayBeCustom(gvk) {
		return t
	}
	plural, _ := meta.UnsafeGuessKindToResource(gvk)
	return c.add(c.config.Resource(summary.CRD{Group: gvk.Group, Plural: plural.Resource, Kind: gvk.Kind, Namespaced: true}))
}

// MayBeCustom is false for a kind that Kubernetes itself serves.
func MayBeCustom(gvk schema.GroupVersionKind) bool {
	return strings.Contains(gvk.Group, ".") && gvk.Group != apiextensionsv1.GroupName && !scheme.Scheme.IsGroupRegistered(gvk.Group)
}

// NamespaceOf is the first of some namespaces that is given, or none for cluster scope.
func (t *Type) NamespaceOf(choices ...string) string {
	if !t.Namespaced {
		return ""
	}
	return cmp.Or(choices...)
}
