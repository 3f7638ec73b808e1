package observedgeneration

import (
	"slices"

	"github.com/statute-dev/statute/internal/cel"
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
		if !all.lacksGeneration() || w.isRetrofitsOwn() {
			return nil
		}
		return []rule.Violation{{
			Path:     all.emptySlot(),
			Details:  rule.Details{"generation": status.Show(w.Generation)},
			Advisory: slices.ContainsFunc(excuses, func(e excuse) bool { return e.applies(w) }),
		}}
	},
	CEL: rule.CheckCEL{
		Finds:    "lacksInAnyList && !isRetrofitsOwn",
		Advisory: anyExcuse(),
		Facts:    lackFacts,
	},
}

// excuse is a reason for which a status that lacks a generation only gets a warning.
type excuse struct {
	applies func(write) bool
	cel     cel.Expr
}

var excuses = []excuse{
	{write.isErasable, "erasable"},
	{write.Unsettled, "unsettled"},
	{write.claimsNothing, "isSchemaless && !has(status.phase) && !has(status.state) && !anyCondition(where, condition, true)"},
	{write.hasItWhereReadersLook, "requiresAny && readyCarry"},
	{write.lacksItOnlyInCopies, "hasOtherLists && !lacksInOwnLists"},
}

func anyExcuse() cel.Expr {
	var all []cel.Expr
	for _, e := range excuses {
		all = append(all, e.cel)
	}
	return cel.Or(all...)
}

// isErasable is true if a write through another version would drop the generation anyway.
func (w write) isErasable() bool { return w.target.Schema.Erasable }

// claimsNothing is true for a status without a schema, a phase or conditions, such as the notes that kopf keeps there.
func (w write) claimsNothing() bool {
	_, hasPhase := w.Status["phase"]
	_, hasState := w.Status["state"]
	return w.target.Schema.IsSchemaless() && !hasPhase && !hasState && len(w.Conditions) == 0
}

func (w write) hasItWhereReadersLook() bool { return w.requiresAny && w.ownView().readyCarry() }

// lacksItOnlyInCopies is true if the only such conditions are in lists that may be copied from other objects.
func (w write) lacksItOnlyInCopies() bool { return !w.ownView().lacksGeneration() }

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
