// Package facts reduces a CRD to what the rules need. A schema can take a
// megabyte, and its facts a few hundred bytes.
package facts

import (
	"maps"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/statute-dev/statute/policies/internal/fieldpath"
)

// GenerationField is the name of a slot.
const GenerationField = "observedGeneration"

// Slot says whether a schema can store an observedGeneration, and as what.
type Slot uint8

// The kinds of slot.
const (
	NoSlot Slot = iota
	IntegerSlot
	StringSlot
)

// List is a list of conditions. Its path starts at the object's root.
type List struct {
	Path fieldpath.Path
	Slot Slot
}

// Nested reports whether the list lies inside another.
func (l List) Nested() bool { return slices.Contains(l.Path, fieldpath.Each) }

// Field is what a schema says about a path that a rule asked for.
type Field struct {
	// Declared is false for a field that is only preserved as unknown.
	Declared bool
	// Defaults are the values that the API server may fill in.
	Defaults []any
}

// Version holds the facts of one version's schema.
type Version struct {
	Name              string
	Served, Storage   bool
	StatusDeclared    bool
	StatusSubresource bool
	Top               Slot
	// InitialGeneration is true if the top level defaults to -1.
	InitialGeneration bool
	Lists             []List
	// Fields has the asked-for paths that the schema declares, by dotted path.
	Fields map[string]Field
	// open has the prefixes of asked-for paths below which unknown fields are kept.
	open []string
}

// CanHold reports whether an asked-for path survives pruning.
func (v Version) CanHold(path fieldpath.Path) bool {
	for i := range path {
		if slices.Contains(v.open, path[:i].String()) {
			return true
		}
	}
	return v.Fields[path.String()].Declared
}

// HasSlot reports whether the version can store a generation anywhere.
func (v Version) HasSlot() bool {
	return v.Top != NoSlot || slices.ContainsFunc(v.Lists, func(l List) bool { return l.Slot != NoSlot })
}

type schema = apiextensionsv1.JSONSchemaProps

// Of reads one version, with the fields at the given paths.
func Of(version apiextensionsv1.CustomResourceDefinitionVersion, paths []fieldpath.Path) Version {
	v := Version{
		Name: version.Name, Served: version.Served, Storage: version.Storage,
		StatusSubresource: version.Subresources != nil && version.Subresources.Status != nil,
	}
	if version.Schema == nil || version.Schema.OpenAPIV3Schema == nil {
		return v
	}
	root := *version.Schema.OpenAPIV3Schema
	status, declared := root.Properties["status"]
	v.StatusDeclared = declared
	if !declared {
		status.XPreserveUnknownFields = root.XPreserveUnknownFields
	}
	v.Top = slotIn(status)
	v.Lists = listsIn(status, fieldpath.Path{"status"})
	if _, declared := status.Properties["conditions"]; !declared && preserves(status) {
		v.Lists = append(v.Lists, List{fieldpath.Path{"status", "conditions"}, IntegerSlot})
	}
	initial, _ := fieldAt(root, fieldpath.Path{"status", GenerationField})
	v.InitialGeneration = slices.ContainsFunc(initial.Defaults, func(d any) bool { return d == int64(-1) || d == "-1" })
	for _, path := range paths {
		if field, ok := fieldAt(root, path); ok {
			if v.Fields == nil {
				v.Fields = map[string]Field{}
			}
			v.Fields[path.String()] = field
		}
		if prefix, ok := openAt(root, path); ok && !slices.Contains(v.open, prefix) {
			v.open = append(v.open, prefix)
		}
	}
	return v
}

func preserves(s schema) bool {
	return s.XPreserveUnknownFields != nil && *s.XPreserveUnknownFields
}

func slotIn(parent schema) Slot {
	field, declared := parent.Properties[GenerationField]
	switch {
	case !declared && preserves(parent):
		return IntegerSlot
	case !declared:
		return NoSlot
	case field.Type == "string":
		return StringSlot
	case field.Type == "integer", field.Type == "number", field.Type == "":
		return IntegerSlot
	}
	return NoSlot
}

func listsIn(parent schema, at fieldpath.Path) []List {
	var lists []List
	for _, name := range slices.Sorted(maps.Keys(parent.Properties)) {
		field, path := parent.Properties[name], at.Child(name)
		if field.Items == nil || field.Items.Schema == nil {
			if name == "conditions" && field.Type == "" && preserves(field) {
				lists = append(lists, List{path, IntegerSlot})
			}
			lists = append(lists, listsIn(field, path)...)
			continue
		}
		item := *field.Items.Schema
		if preserves(field) {
			// The API server passes this on from a list to its items.
			item.XPreserveUnknownFields = field.XPreserveUnknownFields
		}
		if holdsConditions(name, item) {
			lists = append(lists, List{path, slotIn(item)})
		}
		lists = append(lists, listsIn(item, path.Child(fieldpath.Each))...)
	}
	return lists
}

func holdsConditions(name string, item schema) bool {
	_, hasType := item.Properties["type"]
	_, hasStatus := item.Properties["status"]
	return name == "conditions" && (item.Type == "object" || preserves(item)) ||
		strings.HasSuffix(name, "Conditions") && hasType && hasStatus
}

// fieldAt also looks into the defaults of the field's parents.
func fieldAt(s schema, path fieldpath.Path) (Field, bool) {
	var field Field
	for i, key := range path {
		if s, field.Declared = s.Properties[key]; !field.Declared {
			break
		}
		var value any
		if s.Default != nil && json.Unmarshal(s.Default.Raw, &value) == nil {
			if value = path[i+1:].Get(value); value != nil {
				field.Defaults = append(field.Defaults, value)
			}
		}
	}
	return field, field.Declared || field.Defaults != nil
}

// openAt returns the place where a path leaves the schema, if unknown fields are kept there.
func openAt(s schema, path fieldpath.Path) (string, bool) {
	for i, key := range path {
		next, declared := s.Properties[key]
		if !declared {
			return path[:i].String(), preserves(s) || s.AdditionalProperties != nil
		}
		s = next
	}
	return "", false
}
