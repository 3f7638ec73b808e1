package observedgeneration

import (
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/policies/rule"
)

// ahead denies an observedGeneration above metadata.generation, in status or in a condition. It denies beside Ready=False too, since a
// value that got in would not be evaluated again when Ready turns True.
var ahead = rule.Check[statusWrite]{
	Name:    "observed-generation/ahead",
	Summary: "Status claims a generation that does not exist yet.",
	Denies:  true,
	Message: "{path} is {value} but metadata.generation is {generation}",
	Remedy:  wayOut,
	Finds: func(w statusWrite) (violations []rule.Violation) {
		add := func(path string, value float64, advisory bool) {
			details := rule.Details{"value": status.Show(value), "generation": status.Show(w.Generation)}
			violations = append(violations, rule.Violation{Path: path, Details: details, Advisory: advisory})
		}
		if w.Observed > w.Generation && w.ObservedIsSupplied() {
			// Without the retrofit, that value would have been pruned.
			add(status.ObservedPath, w.Observed, w.target.Schema.Retrofit.Added.Observed)
		}
		for _, c := range w.Conditions {
			if c.Value > w.Generation && c.Supplied() {
				// Another list may be a copy, with another object's generations.
				add(c.Path(), c.Value, !c.List.Primary)
			}
		}
		return violations
	},
	CEL: rule.CheckCEL{
		Finds:    "observedIsAhead || listsAhead != []",
		Advisory: "(observedWasAdded || hasOtherLists) && !(observedIsAhead && !observedWasAdded) && !listsAhead.exists(where, isPrimary(where))",
		Facts: `
observedIsAhead = observed > generation && observedIsSupplied
shared listsAhead = listsWith(where, condition, isAhead(where, condition))
isAhead(where, item) = [generationIn(item)].exists(value, value > generation && isNewValue(where, item, value))
`,
	},
}
