package conditions

import (
	"slices"

	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/internal/text"
	"github.com/statute-dev/statute/policies/rule"
)

// readyDropped warns when a write removes Ready=False, or the like, and leaves no ready condition.
var readyDropped = rule.Check[status.Write]{
	Name:    "conditions/ready-dropped",
	Summary: "A ready condition that was not True is removed, which kstatus reads as ready.",
	Message: "{type} was not True and is removed, and kstatus reads a status without it as ready",
	Remedy:  "keep the condition, as Unknown if need be",
	Finds: func(w status.Write) []rule.Violation {
		at := slices.IndexFunc(w.StoredConditions, func(c status.Condition) bool { return c.IsPrimaryReady() && !c.IsTrue() })
		wiped := w.Empty() || w.ObservedIsZero() && w.Empty(status.Field)
		if at < 0 || w.Any(status.Condition.IsPrimaryReady) || wiped {
			return nil
		}
		dropped := w.StoredConditions[at]
		return []rule.Violation{{Path: dropped.List.Path.String(), Details: rule.Details{"type": text.Plain(dropped.Type)}}}
	},
	CEL: rule.CheckCEL{
		Finds: `!hasPrimaryReady && conditionLists.exists(where, anyIn(stored(where), condition, isPrimaryReady(where, condition) && !isTrue(condition)))
			&& !emptyBeside(observedIsZero ? ['observedGeneration'] : [])`,
	},
}
