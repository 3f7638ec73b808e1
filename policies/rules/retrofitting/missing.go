package retrofitting

import "github.com/statute-dev/statute/internal/check"

// Missing finds a CRD that should have the retrofit. The edit is made when a CRD is written, so a stored one can lack it.
func Missing() check.Check {
	return check.Check{
		Name:     "retrofit/missing",
		Summary:  "The retrofit is switched on, and the stored CRD does not have it.",
		Severity: check.Warning,
		MadeBy:   check.Scan | check.Doctor,
		Message:  "the retrofit is on, but Statute has not edited the CRD, so readers are still misled",
		Remedy:   "run `statute retrofit` on it",
		Finds: check.In(func(v wanted) []check.Fault {
			return check.If(v.plan.Mark.Any() && !v.added.Equal(v.plan.Mark), check.Fault{Path: "status"})
		}),
	}
}
