package observedgeneration

import (
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/policies/rule"
)

// missing denies a status that says "done" and not for which generation. Denying an unsettled
// one would stop a controller at its first step, or leave an old Ready=True in place of a failure.
var missing = rule.Check[write]{
	Name:    "observed-generation/missing",
	Summary: "Status does not say which generation it describes.",
	Denies:  true,
	Message: "{path} carries no generation, so a stale status looks current (metadata.generation is {generation})",
	Remedy:  wayOut + ", or if you cannot change the controller, add an exception for this check",
	Finds: func(w write) []rule.Violation {
		// A write is judged as though it had been stamped, so that a missed edit blocks nothing.
		all := view{write: w, stamped: !w.atRest}
		own := view{write: w, stamped: true, ownOnly: true}
		if !all.isUndated() || w.onlyRestamps() {
			return nil
		}
		return []rule.Violation{{
			Path:     all.emptySlot(),
			Details:  rule.Details{"generation": status.Show(w.Generation)},
			Advisory: w.target.Schema.Erasable || w.Unsettled() || w.isNotebook() || w.requiresAny && own.readyCarry() || !own.isUndated(),
		}}
	},
	CEL: rule.CheckCEL{
		Finds:    "isUndated(false) && !onlyRestamps",
		Advisory: "erasable || unsettled || isNotebook || requiresAny && readyCarry || hasOtherLists && !isUndated(true)",
		Facts:    undatedFacts,
	},
}

// emptySlot is the slot that the message asks the controller to fill.
func (v view) emptySlot() string {
	ownsTop := v.target.Schema.OwnsTop()
	lacking, someLack := v.First(v.lacks)
	slotted, someSlotted := v.First(func(c status.Condition) bool { return c.List.Slot.Exists() })
	switch {
	case v.needsTop && !v.topCarries():
		return status.TopPath
	case someLack && (v.needsConditions || !ownsTop):
		return lacking.Path()
	case someSlotted && !ownsTop:
		return slotted.Path()
	}
	return status.TopPath
}
