package catalog

import (
	"cmp"
	"encoding/json"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/statute-dev/statute/cmd/statute/internal/input"
)

// Entry is what is kept of a custom resource until all files are read: the fields that some rule reads, and their lines.
type Entry struct {
	Kind            schema.GroupVersionKind
	Namespace, Name string
	File            string

	// kept is JSON, which takes a tenth of what maps do.
	kept  []byte
	lines map[string]int
	first int
}

// maxAnnotation is more than a request's token takes, and less than kubectl's copy of an object.
const maxAnnotation = 256

// Keep reduces an object to an entry.
func (c *Catalog) Keep(o *input.Object) *Entry {
	e := &Entry{Kind: o.GroupVersionKind(), Namespace: o.GetNamespace(), Name: o.GetName(), File: o.Document.File}
	kept := map[string]any{}
	var paths []string
	for _, path := range c.specPaths {
		if value, found, _ := unstructured.NestedFieldNoCopy(o.Object, path...); found {
			_ = unstructured.SetNestedField(kept, value, path...)
			paths = append(paths, strings.Join(path, "."))
		}
	}
	annotations, _, _ := unstructured.NestedFieldNoCopy(o.Object, "metadata", "annotations")
	fields, _ := annotations.(map[string]any)
	for key, value := range fields {
		if text, ok := value.(string); ok && (len(text) <= maxAnnotation || key != corev1.LastAppliedConfigAnnotation) {
			_ = unstructured.SetNestedField(kept, text, "metadata", "annotations", key)
			paths = append(paths, "metadata.annotations["+key+"]")
		}
	}
	if paths == nil {
		return e
	}
	e.kept, _ = json.Marshal(kept)
	e.first = o.Line("")
	e.lines = map[string]int{}
	for _, path := range paths {
		e.lines[path] = o.Line(path)
	}
	return e
}

// Line returns that of a path that a finding names.
func (e *Entry) Line(path string) int { return cmp.Or(e.lines[path], e.first) }

// Object returns the kept fields, under the name that the object will have.
func (e *Entry) Object(name string) map[string]any {
	o := unstructured.Unstructured{Object: map[string]any{}}
	if e.kept != nil {
		_ = kjson.Unmarshal(e.kept, &o.Object)
	}
	o.SetGroupVersionKind(e.Kind)
	o.SetName(name)
	return o.Object
}
