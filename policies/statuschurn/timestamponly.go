package statuschurn

import "github.com/statute-dev/statute/internal/check"

// TimestampOnly warns of a write that changes only lastTransitionTime, or a listed heartbeat.
func TimestampOnly() check.Check {
	return check.Check{
		Name:     "status-churn/timestamp-only",
		Summary:  "A status write changes only timestamps.",
		Severity: check.Warning,
		MadeBy:   check.Webhook | check.Conform,
		Message:  "this write changes only timestamps, such as {path}, and wakes every watcher",
		Remedy:   "keep them until the state changes, or set statusChurn.damp",
		Finds: check.In(func(w write) []check.Fault {
			return check.If(!w.reorders, check.Fault{Path: w.undo[0].At.String()})
		}),
		FindsCEL: "alikeStatus(false, false) && changesStatus",
		SendsCEL: "changesStatus",
	}
}
