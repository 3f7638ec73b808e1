package rule

import (
	"reflect"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/policies/internal/fieldpath"
	"github.com/statute-dev/statute/policies/internal/graph"
)

// Change is one write, as admission sees it.
type Change struct {
	Resource        schema.GroupVersionResource
	Subresource     string
	Namespace, Name string

	User         string
	Groups       []string
	FieldManager string

	// Object is nil for a deletion, and Old for a creation. Whole numbers are int64.
	Object, Old map[string]any

	// Dependencies indexes the resource's other objects. Nil means unknown.
	Dependencies *graph.Graph
}

// Map returns the map at a path, or nil if anything else is there.
func Map(object map[string]any, path ...string) map[string]any {
	fields, _ := fieldpath.Path(path).Get(object).(map[string]any)
	return fields
}

// Text returns the string at a path, or "" if anything else is there.
func Text(object map[string]any, path ...string) string {
	text, _ := fieldpath.Path(path).Get(object).(string)
	return text
}

// Equal compares two JSON values.
func Equal(a, b any) bool {
	switch a := a.(type) {
	case map[string]any:
		b, ok := b.(map[string]any)
		if !ok || len(a) != len(b) {
			return false
		}
		for key, value := range a {
			if other, ok := b[key]; !ok || !Equal(value, other) {
				return false
			}
		}
		return true
	case []any:
		b, ok := b.([]any)
		if !ok || len(a) != len(b) {
			return false
		}
		for i := range a {
			if !Equal(a[i], b[i]) {
				return false
			}
		}
		return true
	case string, int64, float64, bool, nil:
		return a == b
	}
	return reflect.DeepEqual(a, b)
}
