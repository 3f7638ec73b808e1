package retrofit

import "github.com/statute-dev/statute/policies/internal/check"

// Partial governs the schema of status.
func Partial() check.Check {
	return check.Check{
		Name:    "schema/retrofit-partial",
		Summary: "The retrofit leaves out a part that could make the CRD or a write invalid.",
		Fields:  []string{"status"},
		Weight:  check.Advises,
		MadeBy:  check.Webhook | check.Lint | check.Scan,
		Message: "the retrofit is partial: {reason}",
		Remedy:  "`statute readiness` says which readers can trust this CRD",
		Finds: check.In(func(v wanted) []check.Fault {
			return check.If(v.LeftOut != "", check.Fault{Path: "status", Details: check.Details{"reason": v.LeftOut}})
		}),
	}
}
