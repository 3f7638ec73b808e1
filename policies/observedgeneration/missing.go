package observedgeneration

import (
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/status"
)

// Missing denies a status that says "done" and not for which generation. Denying an unsettled
// one would stop a controller at its first step, or leave an old Ready=True in place of a failure.
func Missing() check.Check {
	return check.Check{
		Name:     "observed-generation/missing",
		Summary:  "Status does not say which generation it describes.",
		Severity: check.Error,
		MadeBy:   check.Webhook | check.Lint | check.Scan | check.Conform,
		Message:  "{path} carries no generation, so a stale status looks current (metadata.generation is {generation})",
		Remedy:   wayOut + ", or if you cannot change the controller, add an exception for this check",
		Finds: check.In(func(w write) []check.Fault {
			// A write is judged as though it had been stamped, so that a missed edit blocks nothing.
			all := view{write: w, stamped: !w.target.AtRest}
			own := view{write: w, stamped: true, ownOnly: true}
			if !all.isUndated() || w.onlyRestamps() {
				return nil
			}
			return []check.Fault{{
				Path:     all.emptySlot(),
				Details:  check.Details{"generation": status.Show(w.Generation)},
				Advisory: w.target.Schema.Erasable || w.Unsettled() || w.isNotebook() || w.requiresAny && own.readyCarry() || !own.isUndated(),
			}}
		}),
		FindsCEL:    "isUndated(false) && !onlyRestamps",
		AdvisoryCEL: "erasable || unsettled || isNotebook || requiresAny && readyCarry || hasOtherLists && !isUndated(true)",
		Facts:       undatedFacts,
	}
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
