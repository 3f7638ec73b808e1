package statuschurn

import (
	"github.com/statute-dev/statute/policies/rule"
)

// timestampOnly warns of a write that changes only lastTransitionTime, or a listed heartbeat.
var timestampOnly = rule.Check[repeatedWrite]{
	Name:    "status-churn/timestamp-only",
	Summary: "A status write changes only timestamps.",
	Message: "this write changes only timestamps, such as {path}, and wakes every watcher",
	Remedy:  "keep them until the state changes, or set statusChurn.damp",
	Finds: func(w repeatedWrite) []rule.Violation {
		return rule.If(!w.reorders, rule.Violation{Path: w.undo[0].At.String()})
	},
	CEL: rule.CheckCEL{
		Finds: "alikeStatus(false, false) && changesStatus",
		Sends: "changesStatus",
	},
}
