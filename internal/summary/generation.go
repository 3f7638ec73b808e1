package summary

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/statute-dev/statute/internal/fieldpath"
)

// GenerationField is the name of an observedGeneration field.
const GenerationField = "observedGeneration"

// FieldType says as what a schema stores an observedGeneration.
type FieldType uint8

// The types that the field can have.
const (
	NoField FieldType = iota
	IntegerField
	StringField
)

// ObservedField is a place for an observedGeneration.
type ObservedField struct {
	Type FieldType
	// Implicit is true for an observedGeneration field that only exists because unknown fields are kept.
	Implicit bool
	// DeclaredInteger is false for an observedGeneration field that only exists because unknown fields are kept.
	DeclaredInteger bool
	// TakesString is also true for a field that may be a number or a string.
	TakesString bool
	// Writable is true if any generation is valid there, and is stored.
	Writable bool
}

// Exists reports whether there is an observedGeneration field.
func (s ObservedField) Exists() bool { return s.Type != NoField }

// List is a list of conditions. Its path starts at the object's root.
type List struct {
	Path     fieldpath.Path
	Observed ObservedField
	// Primary is false for a list that may be a copy of another object's.
	Primary bool
}

// Nested reports whether the list lies inside another.
func (l List) Nested() bool { return slices.Contains(l.Path, fieldpath.Each) }

// IsMain reports whether the list is status.conditions.
func (l List) IsMain() bool { return len(l.Path) == 2 && l.Path[1] == "conditions" }

// markPrimary marks status.conditions as the object's own, or else the other lists of that name.
func markPrimary(lists []List) []List {
	hasMain := slices.ContainsFunc(lists, List.IsMain)
	for i, l := range lists {
		lists[i].Primary = l.IsMain() || !hasMain && l.Path[len(l.Path)-1] == "conditions"
	}
	return lists
}

func preserves(s schema) bool {
	return s.XPreserveUnknownFields != nil && *s.XPreserveUnknownFields
}

func openField() ObservedField {
	return ObservedField{Type: IntegerField, Implicit: true, Writable: true}
}

func observedFieldIn(parent schema) ObservedField {
	field, declared := parent.Properties[GenerationField]
	writable := !restricted(field) && (field.Minimum == nil || *field.Minimum < 1 || *field.Minimum == 1 && !field.ExclusiveMinimum)
	switch {
	case !declared && preserves(parent):
		return openField()
	case !declared:
		return ObservedField{}
	case field.Type == "string":
		return ObservedField{Type: StringField, TakesString: true, Writable: writable}
	case field.Type == "integer", field.Type == "number", field.Type == "":
		return ObservedField{Type: IntegerField, DeclaredInteger: field.Type == "integer", TakesString: field.Type == "", Writable: writable}
	}
	return ObservedField{}
}

// restricted reports whether an observedGeneration field refuses some generations, other than by a minimum.
func restricted(field schema) bool {
	return len(field.Enum)+len(field.XValidations) > 0 || field.Pattern != "" || field.MultipleOf != nil ||
		field.Maximum != nil && *field.Maximum < math.MaxInt32 || field.MinLength != nil && *field.MinLength > 1
}

func conditionLists(status schema) []List {
	lists := listsIn(status, fieldpath.Path{"status"})
	if _, declared := status.Properties["conditions"]; !declared && preserves(status) {
		lists = append(lists, List{Path: fieldpath.Path{"status", "conditions"}, Observed: openField()})
	}
	return markPrimary(lists)
}

func listsIn(parent schema, at fieldpath.Path) []List {
	var lists []List
	for _, name := range slices.Sorted(maps.Keys(parent.Properties)) {
		field, path := parent.Properties[name], at.Child(name)
		if field.Items == nil || field.Items.Schema == nil {
			if name == "conditions" && field.Type == "" && preserves(field) {
				lists = append(lists, List{Path: path, Observed: openField()})
			}
			lists = append(lists, listsIn(field, path)...)
			continue
		}
		item := itemOf(field)
		if holdsConditions(name, item) {
			lists = append(lists, List{Path: path, Observed: observedFieldIn(item)})
		}
		lists = append(lists, listsIn(item, path.Child(fieldpath.Each))...)
	}
	return lists
}

func itemOf(list schema) schema {
	item := *list.Items.Schema
	if preserves(list) {
		// The API server passes this on from a list to its items.
		item.XPreserveUnknownFields = list.XPreserveUnknownFields
	}
	return item
}

// isOpen reports whether conditions can be where the schema does not say.
func isOpen(status schema) bool {
	for name, field := range status.Properties {
		if field.Items == nil || field.Items.Schema == nil || name == ConditionsField {
			continue
		}
		if _, declared := itemOf(field).Properties[ConditionsField]; !declared && preserves(itemOf(field)) {
			return true
		}
	}
	return preserves(status) || status.AdditionalProperties != nil
}

func holdsConditions(name string, item schema) bool {
	_, hasType := item.Properties["type"]
	_, hasStatus := item.Properties["status"]
	return name == "conditions" && (item.Type == "object" || preserves(item)) ||
		strings.HasSuffix(name, "Conditions") && hasType && hasStatus
}
