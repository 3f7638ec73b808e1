package statuschurn

import (
	"slices"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/jsonmap"
)

// Damp turns a write that says nothing new into one that keeps its resourceVersion and causes no watch event.
func Damp() check.Edit {
	return check.Edit{
		Rule: Name,
		Makes: check.In(func(w write) []jsonmap.Assignment {
			if !w.damp || slices.ContainsFunc(w.undo, reordersHistory) {
				return nil
			}
			return slices.Concat(w.undo, jsonmap.KeepManagedFields(w.change.Object, w.change.Old))
		}),
		OnCEL:    "damps",
		SendsCEL: cel.And(cel.Not(CEL().Passes), "changesStatus"),
	}
}

// reordersHistory is true for conditions that repeat a type. Readers go by their order.
func reordersHistory(restored jsonmap.Assignment) bool {
	list, _ := restored.Value.([]any)
	return jsonmap.RepeatsType(list)
}
