package summary

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/statute-dev/statute/internal/fieldpath"
)

// GenerationField is the name of a slot.
const GenerationField = "observedGeneration"

// SlotType says as what a schema stores an observedGeneration.
type SlotType uint8

// The types of slot.
const (
	NoSlot SlotType = iota
	IntegerSlot
	StringSlot
)

// Slot is a place for an observedGeneration.
type Slot struct {
	Type SlotType
	// Implicit is true for a slot that only exists because unknown fields are kept.
	Implicit bool
	// DeclaredInteger is false for a slot that only exists because unknown fields are kept.
	DeclaredInteger bool
	// TakesString is also true for a field that may be a number or a string.
	TakesString bool
	// Writable is true if any generation is valid there, and is stored.
	Writable bool
}

// Exists reports whether there is a slot.
func (s Slot) Exists() bool { return s.Type != NoSlot }

// List is a list of conditions. Its path starts at the object's root.
type List struct {
	Path fieldpath.Path
	Slot Slot
	// Own is false for a list that may be a copy of another object's.
	Own bool
}

// Nested reports whether the list lies inside another.
func (l List) Nested() bool { return slices.Contains(l.Path, fieldpath.Each) }

// IsMain reports whether the list is status.conditions.
func (l List) IsMain() bool { return len(l.Path) == 2 && l.Path[1] == "conditions" }

// markOwn marks status.conditions as the object's own, or else the other lists of that name.
func markOwn(lists []List) []List {
	hasMain := slices.ContainsFunc(lists, List.IsMain)
	for i, l := range lists {
		lists[i].Own = l.IsMain() || !hasMain && l.Path[len(l.Path)-1] == "conditions"
	}
	return lists
}

func preserves(s schema) bool {
	return s.XPreserveUnknownFields != nil && *s.XPreserveUnknownFields
}

func openSlot() Slot { return Slot{Type: IntegerSlot, Implicit: true, Writable: true} }

func slotIn(parent schema) Slot {
	field, declared := parent.Properties[GenerationField]
	writable := !restricted(field) && (field.Minimum == nil || *field.Minimum < 1 || *field.Minimum == 1 && !field.ExclusiveMinimum)
	switch {
	case !declared && preserves(parent):
		return openSlot()
	case !declared:
		return Slot{}
	case field.Type == "string":
		return Slot{Type: StringSlot, TakesString: true, Writable: writable}
	case field.Type == "integer", field.Type == "number", field.Type == "":
		return Slot{Type: IntegerSlot, DeclaredInteger: field.Type == "integer", TakesString: field.Type == "", Writable: writable}
	}
	return Slot{}
}

// restricted reports whether a slot refuses some generations, other than by a minimum.
func restricted(field schema) bool {
	return len(field.Enum)+len(field.XValidations) > 0 || field.Pattern != "" || field.MultipleOf != nil ||
		field.Maximum != nil && *field.Maximum < math.MaxInt32 || field.MinLength != nil && *field.MinLength > 1
}

func conditionLists(status schema) []List {
	lists := listsIn(status, fieldpath.Path{"status"})
	if _, declared := status.Properties["conditions"]; !declared && preserves(status) {
		lists = append(lists, List{Path: fieldpath.Path{"status", "conditions"}, Slot: openSlot()})
	}
	return markOwn(lists)
}

func listsIn(parent schema, at fieldpath.Path) []List {
	var lists []List
	for _, name := range slices.Sorted(maps.Keys(parent.Properties)) {
		field, path := parent.Properties[name], at.Child(name)
		if field.Items == nil || field.Items.Schema == nil {
			if name == "conditions" && field.Type == "" && preserves(field) {
				lists = append(lists, List{Path: path, Slot: openSlot()})
			}
			lists = append(lists, listsIn(field, path)...)
			continue
		}
		item := itemOf(field)
		if holdsConditions(name, item) {
			lists = append(lists, List{Path: path, Slot: slotIn(item)})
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
