package statuschurn

import "github.com/statute-dev/statute/internal/check"

// Reordered warns of a write that only reorders conditions, or a list in unordered.
func Reordered() check.Check {
	return check.Check{
		Name:     "status-churn/reordered",
		Summary:  "A status write changes only timestamps and an order that means nothing.",
		Severity: check.Warning,
		MadeBy:   check.Webhook | check.Conform,
		Message:  "this write changes only timestamps and order, as in {path}, and wakes every watcher",
		Remedy:   "sort the list, or set statusChurn.damp",
		Finds: check.In(func(w write) []check.Fault {
			for _, restored := range w.undo {
				if _, isList := restored.Value.([]any); isList {
					return []check.Fault{{Path: restored.At.String()}}
				}
			}
			return nil
		}),
		FindsCEL: "alikeStatus(true, false) && !alikeStatus(false, true)",
		SendsCEL: "changesStatus",
	}
}
