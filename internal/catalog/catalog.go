// Package catalog relates manifests to their CRDs and to each other, without a cluster.
package catalog

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/statute-dev/statute/internal/input"
	"github.com/statute-dev/statute/internal/sequence"
	"github.com/statute-dev/statute/policies"
)

// Entry is one manifest.
type Entry struct {
	*input.Object
	// Defines is set if the object is a CRD.
	Defines *policies.CRD
	// Type is set if the object is a custom resource.
	Type *Type
	// Node has the object's edges, with the default namespace filled in.
	Node policies.Node
}

// Type is a kind of custom resource.
type Type struct {
	Inspector   policies.Inspector
	Conventions policies.Conventions
	namespaced  bool
}

// New returns an entry for each object, and the faults of CRDs that cannot be read.
// A kind whose CRD is not among the objects is taken to be namespaced, with the usual plural.
func New(config *policies.Config, objects []*input.Object, namespace string) ([]Entry, []*input.Error) {
	entries, known := make([]Entry, len(objects)), map[schema.GroupKind]*Type{}
	typeOf := func(crd policies.CRD) *Type {
		return &Type{config.Inspector(crd), config.Conventions(crd), crd.Namespaced}
	}
	var faults []*input.Error
	for i, o := range objects {
		entries[i].Object = o
		if definition, fault := o.CRD(); fault != nil {
			faults = append(faults, fault)
		} else if definition != nil {
			crd := config.Describe(definition)
			entries[i].Defines, known[schema.GroupKind{Group: crd.Group, Kind: crd.Kind}] = &crd, typeOf(crd)
		}
	}
	for i, o := range objects {
		gvk := o.GroupVersionKind()
		if known[gvk.GroupKind()] == nil && !isBuiltIn(gvk.Group) {
			plural, _ := meta.UnsafeGuessKindToResource(gvk)
			known[gvk.GroupKind()] = typeOf(policies.CRD{Group: gvk.Group, Plural: plural.Resource, Kind: gvk.Kind, Namespaced: true})
		}
		if t := known[gvk.GroupKind()]; t != nil {
			in := ""
			if t.namespaced {
				in = cmp.Or(o.GetNamespace(), namespace)
			}
			entries[i].Type, entries[i].Node = t, t.Conventions.Node(in, o.Object)
		}
	}
	return entries, faults
}

func isBuiltIn(group string) bool {
	return !strings.Contains(group, ".") || group == "apiextensions.k8s.io" || scheme.Scheme.IsGroupRegistered(group)
}

// Needs resolves the edges among the entries. If loose is set, an edge that
// leads nowhere also finds an object of that name which states no namespace.
func Needs(entries []Entry, loose bool) sequence.Needs {
	type key struct {
		kind *Type
		name types.NamespacedName
	}
	index := map[key][]int{}
	for i, e := range entries {
		if e.Type == nil {
			continue
		}
		index[key{e.Type, e.Node.Key}] = append(index[key{e.Type, e.Node.Key}], i)
		if bare := (key{e.Type, types.NamespacedName{Name: e.GetName()}}); loose && e.GetNamespace() == "" && e.Type.namespaced {
			index[bare] = append(index[bare], i)
		}
	}
	needs := make(sequence.Needs, len(entries))
	for i, e := range entries {
		for _, name := range e.Node.Needs {
			found := index[key{e.Type, name}]
			if found == nil && name.Name != e.GetName() {
				found = index[key{e.Type, types.NamespacedName{Name: name.Name}}]
			}
			needs[i] = append(needs[i], nearest(entries, found, e.File)...)
		}
	}
	return needs
}

// nearest prefers the folder of the object that asks, since overlays for
// several clusters repeat their names.
func nearest(entries []Entry, found []int, file string) []int {
	beside := slices.DeleteFunc(slices.Clone(found), func(i int) bool { return filepath.Dir(entries[i].File) != filepath.Dir(file) })
	if len(beside) > 0 {
		return beside
	}
	return found
}
