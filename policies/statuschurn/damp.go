package statuschurn

import (
	"slices"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/policies/rule"
)

// damp turns a write that says nothing new into one that keeps its resourceVersion and causes no watch event.
var damp = rule.Edit[repeatedWrite]{
	Makes: func(w repeatedWrite) []jsonmap.Assignment {
		if !w.damp || slices.ContainsFunc(w.undo, reordersHistory) {
			return nil
		}
		return slices.Concat(w.undo, jsonmap.KeepManagedFields(w.change.Object, w.change.Old))
	},
	CEL: rule.EditCEL{
		On:    "damps",
		Sends: cel.And(cel.Not(saysSomethingNew), "changesStatus"),
	},
}

// reordersHistory is true for conditions that repeat a type. Readers go by their order.
func reordersHistory(restored jsonmap.Assignment) bool {
	list, _ := restored.Value.([]any)
	return jsonmap.RepeatsType(list)
}
