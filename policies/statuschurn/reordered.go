package statuschurn

import (
	"github.com/statute-dev/statute/policies/rule"
)

// reordered warns of a write that only reorders conditions, or a list in unordered.
var reordered = rule.Check[repeatedWrite]{
	Name:    "status-churn/reordered",
	Summary: "A status write changes only timestamps and an order that means nothing.",
	Message: "this write changes only timestamps and order, as in {path}, and wakes every watcher",
	Remedy:  "sort the list, or set statusChurn.damp",
	Finds: func(w repeatedWrite) []rule.Violation {
		for _, restored := range w.undo {
			if _, isList := restored.Value.([]any); isList {
				return []rule.Violation{{Path: restored.At.String()}}
			}
		}
		return nil
	},
	CEL: rule.CheckCEL{
		Finds: "alikeStatus(true, false) && !alikeStatus(false, true)",
		Sends: "changesStatus",
	},
}
