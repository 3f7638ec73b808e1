package observedgeneration

import (
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/policies/rule"
)

// regressed warns when an observedGeneration falls. Lists inside lists are not compared.
var regressed = rule.Check[statusWrite]{
	Name:    "observed-generation/regressed",
	Summary: "The reported generation falls.",
	Message: "{path} falls from {was} to {value}, so this status may come from a stale read",
	Remedy:  "write status with an optimistic lock",
	Finds: func(w statusWrite) (violations []rule.Violation) {
		add := func(path string, was, value float64) {
			violations = append(violations, rule.Violation{Path: path, Details: rule.Details{"was": status.Show(was), "value": status.Show(value)}})
		}
		if w.falls(w.StoredObserved, w.Observed) {
			add(status.ObservedPath, w.StoredObserved, w.Observed)
		}
		for _, c := range w.Conditions {
			was := c.HighestStored()
			if !c.List.Nested() && w.falls(was, c.Value) && c.Changed() {
				add(c.Path(), was, c.Value)
			}
		}
		return violations
	},
	CEL: rule.CheckCEL{
		Finds: `falls(storedObserved, observed) || anyCondition(where, condition, has(condition.observedGeneration) && [generationIn(condition)].exists(value, value >= 1 && value < generation
			&& !('nested' in where.is) && isChanged(where, condition) && anyStoredOfType(where, condition, other, [generationIn(other)].exists(was, falls(was, value)))))`,
		Facts: "falls(from, to) = to >= 1 && to < from && from <= generation",
	},
}

func (w statusWrite) falls(from, to float64) bool {
	return to >= 1 && to < from && from <= w.Generation
}
