package conditions

import (
	"slices"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/internal/text"
)

// ReadyDropped warns when a write removes Ready=False, or the like, and leaves no ready condition.
func ReadyDropped() check.Check {
	return check.Check{
		Name:     "conditions/ready-dropped",
		Summary:  "A ready condition that was not True is removed, which kstatus reads as ready.",
		Severity: check.Warning,
		MadeBy:   check.Webhook | check.Conform,
		Message:  "{type} was not True and is removed, and kstatus reads a status without it as ready",
		Remedy:   "keep the condition, as Unknown if need be",
		Finds: check.In(func(w write) []check.Fault {
			at := slices.IndexFunc(w.StoredConditions, func(c status.Condition) bool { return c.IsOwnReady() && !c.IsTrue() })
			wiped := w.Empty() || w.TopIsZero() && w.Empty(status.Field)
			if at < 0 || w.Any(status.Condition.IsOwnReady) || wiped {
				return nil
			}
			dropped := w.StoredConditions[at]
			return []check.Fault{{Path: dropped.List.Path.String(), Details: check.Details{"type": text.Plain(dropped.Type)}}}
		}),
		FindsCEL: `!anyCondition(where, condition, isOwnReady(where, condition)) && conditionLists.exists(where, anyIn(where.was, stored, isOwnReady(where, stored) && !isTrue(stored)))
			&& !emptyBeside(topIsZero ? ['observedGeneration'] : [])`,
	}
}
