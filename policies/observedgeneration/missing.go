package observedgeneration

import (
	"slices"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/policies/rule"
)

// missing denies a status that says "done" and not for which generation. Denying a not-ready
// one would stop a controller at its first step, or leave an old Ready=True in place of a failure.
var missing = rule.Check[statusWrite]{
	Name:    "observed-generation/missing",
	Summary: "Status does not say which generation it describes.",
	Denies:  true,
	Message: "{path} carries no generation, so a stale status looks current (metadata.generation is {generation})",
	Remedy:  wayOut + ", or if you cannot change the controller, add an exception for this check",
	Finds: func(w statusWrite) []rule.Violation {
		// A write is evaluated as though it had been edited, so that a missed edit blocks nothing.
		all := view{statusWrite: w, edited: !w.atRest}
		if !all.lacksGeneration() || w.isRetrofitsOwn() {
			return nil
		}
		return []rule.Violation{{
			Path:     all.fieldToFill(),
			Details:  rule.Details{"generation": status.Show(w.Generation)},
			Advisory: slices.ContainsFunc(excuses, func(e excuse) bool { return e.applies(w) }),
		}}
	},
	CEL: rule.CheckCEL{
		Finds:    "lacksGeneration(false) && !isRetrofitsOwn",
		Advisory: anyExcuse(),
		Facts:    lackFacts,
	},
}

// excuse is a reason for which a status that lacks a generation only gets a warning.
type excuse struct {
	applies func(statusWrite) bool
	cel     cel.Expr
}

var excuses = []excuse{
	{statusWrite.isErasable, "erasable"},
	{statusWrite.NotReady, "notReady"},
	{statusWrite.claimsNothing, "isSchemaless && !has(status.phase) && !has(status.state) && filledLists == []"},
	{statusWrite.hasItWhereReadersLook, "requiresAny && readyCarry"},
	{statusWrite.lacksItOnlyInCopies, "hasOtherLists && !lacksGeneration(true)"},
}

func anyExcuse() cel.Expr {
	var all []cel.Expr
	for _, e := range excuses {
		all = append(all, e.cel)
	}
	return cel.Or(all...)
}

// isErasable is true if a write through another version would drop the generation anyway.
func (w statusWrite) isErasable() bool { return w.target.Schema.Erasable }

// claimsNothing is true for a status without a schema, a phase or conditions, such as the notes that kopf keeps there.
func (w statusWrite) claimsNothing() bool {
	_, hasPhase := w.Status["phase"]
	_, hasState := w.Status["state"]
	return w.target.Schema.IsSchemaless() && !hasPhase && !hasState && len(w.Conditions) == 0
}

func (w statusWrite) hasItWhereReadersLook() bool {
	return w.requiresAny && w.primaryView().readyCarry()
}

// lacksItOnlyInCopies is true if the only such conditions are in lists that may be copied from other objects.
func (w statusWrite) lacksItOnlyInCopies() bool { return !w.primaryView().lacksGeneration() }

// fieldToFill is the observedGeneration field that the message asks the controller to fill.
func (v view) fieldToFill() string {
	declaresObserved := v.target.Schema.DeclaresObserved()
	lacking, someLack := v.First(v.lacks)
	withField, someHaveField := v.First(func(c status.Condition) bool { return c.List.Observed.Exists() })
	switch {
	case v.needsObserved && !v.statusCarries():
		return status.ObservedPath
	case someLack && (v.needsConditions || !declaresObserved):
		return lacking.Path()
	case someHaveField && !declaresObserved:
		return withField.Path()
	}
	return status.ObservedPath
}
