package governance

import (
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/text"
)

// Shadowed notes a policy that has no effect on a CRD, because an earlier one matches too.
func Shadowed() check.Check {
	return check.Check{
		Name:     "policy/shadowed",
		Summary:  "A policy matches a CRD that an earlier one governs.",
		Severity: check.Hint,
		MadeBy:   check.Lint | check.Scan,
		Message:  "the policy {later} matches too, but {first} comes first by name and governs it alone",
		Remedy:   "to treat some namespaces differently, give that one exceptions",
		Finds: check.In(func(m Matching) (faults []check.Fault) {
			for _, later := range m.Shadowed {
				faults = append(faults, check.Fault{Path: "metadata.name", Details: check.Details{"later": text.Show(later), "first": text.Show(m.Policy)}})
			}
			return faults
		}),
	}
}
