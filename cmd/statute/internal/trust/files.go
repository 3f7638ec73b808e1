package trust

import (
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/statute-dev/statute/cmd/statute/internal/catalog"
	"github.com/statute-dev/statute/cmd/statute/internal/input"
	"github.com/statute-dev/statute/internal/config"
)

// Files is what some paths hold.
type Files struct {
	// Definitions has the first CRD of each kind, and Used the kinds of the custom resources.
	Definitions map[string]*apiextensionsv1.CustomResourceDefinition
	Used        sets.Set[string]
}

func kindName(group, kind string) string { return schema.GroupKind{Group: group, Kind: kind}.String() }

// Gather reads the paths.
func Gather(manifests *input.Manifests, paths []string) Files {
	f := Files{map[string]*apiextensionsv1.CustomResourceDefinition{}, sets.New[string]()}
	manifests.Each(paths, func(o *input.Object) *input.Error {
		crd, problem := o.CRD()
		switch gvk := o.GroupVersionKind(); {
		case crd != nil && f.Definitions[kindName(crd.Spec.Group, crd.Spec.Names.Kind)] == nil:
			f.Definitions[kindName(crd.Spec.Group, crd.Spec.Names.Kind)] = crd
		case catalog.MayBeCustom(gvk):
			f.Used.Insert(kindName(gvk.Group, gvk.Kind))
		}
		return problem
	})
	return f
}

// Lacking lists the used kinds whose CRD is neither in the files nor among some others.
func (f Files) Lacking(others []config.Resource) (kinds []string) {
	for _, kind := range sets.List(f.Used) {
		defines := func(crd config.Resource) bool { return kindName(crd.Group, crd.Kind) == kind }
		if f.Definitions[kind] == nil && !slices.ContainsFunc(others, defines) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// CRDs returns those of the used kinds, or all in the files if no kind is used. The files' go first.
func (f Files) CRDs(parsed *config.Config, stored []config.Resource) (crds []config.Resource) {
	for _, definition := range f.Definitions {
		crds = append(crds, parsed.Describe(definition))
	}
	return slices.DeleteFunc(append(crds, stored...), func(crd config.Resource) bool {
		return len(f.Used) > 0 && !f.Used.Has(kindName(crd.Group, crd.Kind))
	})
}
