package observedgeneration

import (
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/status"
)

// NoSlot warns of a schema that has no observedGeneration, in status or in a condition.
func NoSlot() check.Check {
	return check.Check{
		Name:     "schema/no-observed-generation",
		Summary:  "Status has no slot for a controller to fill.",
		Severity: check.Warning,
		MadeBy:   check.Webhook | check.Lint | check.Scan,
		Disables: Name,
		Message:  "the controller cannot store an observedGeneration, so a stale Ready looks current and the observed-generation rule is inactive",
		Remedy:   "add the field with `statute lint --patch`",
		Finds: check.In(func(v declared) []check.Fault {
			return check.If(!v.fillable, check.Fault{Path: status.TopPath})
		}),
	}
}
