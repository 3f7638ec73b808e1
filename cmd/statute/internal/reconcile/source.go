package reconcile

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/cmd/statute/internal/kind"
)

// source is an object whose content another applies.
type source struct {
	kind schema.GroupKind
	key  types.NamespacedName
}

func sourcesOf(t kind.Target) []source {
	var sources []source
	for _, known := range t.Kind.CRD.Operator().Sources {
		s := source{kind: schema.GroupKind{Group: known.Group, Kind: known.Kind}}
		if joined, _, _ := unstructured.NestedString(t.Object.Object, known.Field...); joined != "" {
			s.key.Namespace, s.key.Name, _ = strings.Cut(joined, "/")
		}
		if ref, _, _ := unstructured.NestedStringMap(t.Object.Object, known.Field...); ref != nil {
			s.kind.Kind = ref["kind"]
			s.key = types.NamespacedName{Namespace: cmp.Or(ref["namespace"], t.Object.GetNamespace()), Name: ref["name"]}
			if group, _, given := strings.Cut(ref["apiVersion"], "/"); given {
				s.kind.Group = group
			}
		}
		if s.kind.Kind != "" && s.key.Name != "" {
			sources = append(sources, s)
		}
	}
	return sources
}
