package observedgeneration

import (
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/internal/summary"
)

// NoInitial notes a schema in which status.observedGeneration has no default.
func NoInitial() check.Check {
	return check.Check{
		Name:     "schema/no-initial-generation",
		Summary:  "Without a default of -1 or 0, a new object looks current.",
		Severity: check.Hint,
		MadeBy:   check.Lint | check.Scan,
		Message:  "a new object looks current until its first status write",
		Remedy:   "once the controller sets {path}, {advice}, or see `statute readiness`",
		Finds: check.In(func(v declared) []check.Fault {
			return check.If(v.lacksInitial(), check.Fault{Path: status.TopPath, Details: check.Details{"advice": v.DefaultAdvice()}})
		}),
	}
}

func (v declared) lacksInitial() bool {
	return v.OwnsTop() && v.Top.Type == summary.IntegerSlot && v.StatusSubresource && !v.TopDefaultsTo(-1) && !v.TopDefaultsTo(0)
}
