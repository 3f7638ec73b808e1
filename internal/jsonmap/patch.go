package jsonmap

import (
	"maps"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/statute-dev/statute/internal/fieldpath"
)

// Assignment sets a map key, or removes it if Value is nil.
type Assignment struct {
	At    fieldpath.Pointer
	Value any
}

// Operation is one step of a JSON patch.
type Operation struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value any    `json:"value,omitzero"`
}

// Patch is built from the assignments, and not from a diff, so it cannot touch anything else.
func Patch(assignments []Assignment) (patch []Operation) {
	for _, a := range assignments {
		op := "add"
		if a.Value == nil {
			op = "remove"
		}
		patch = append(patch, Operation{Op: op, Path: a.At.JSON(), Value: a.Value})
	}
	return patch
}

// With returns an object after some assignments. It copies only the top-level fields that they change, since spec may be large.
func With(object map[string]any, assignments []Assignment) map[string]any {
	if assignments == nil {
		return object
	}
	object = maps.Clone(object)
	copied := map[string]bool{}
	for _, a := range assignments {
		if key := a.At[:1].String(); !copied[key] {
			copied[key] = true
			object[key] = runtime.DeepCopyJSONValue(object[key])
		}
		a.At.Set(object, a.Value)
	}
	return object
}

// KeepManagedFields takes back the API server's note of a write in managedFields, which alone would make the write a change.
func KeepManagedFields(written, stored map[string]any) []Assignment {
	path := fieldpath.Path{"metadata", "managedFields"}
	if Equal(path.Get(written), path.Get(stored)) {
		return nil
	}
	return []Assignment{{At: fieldpath.At(path...), Value: path.Get(stored)}}
}
