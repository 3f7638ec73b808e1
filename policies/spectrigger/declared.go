package spectrigger

import (
	"slices"

	"github.com/statute-dev/statute/internal/check"
)

// Declared finds such a field in a CRD's schema. It weighs as much as setting the field would.
func Declared() check.Check {
	return check.Check{
		Name:     "schema/spec-trigger",
		Summary:  "The schema declares a trigger. For one that the operator supports, this is a hint.",
		Severity: check.Error,
		MadeBy:   check.Lint | check.Scan,
		Message:  "{path} is {what}",
		Remedy:   "{remedy}",
		Finds: check.In(func(t *triggers) (faults []check.Fault) {
			request := check.Details{"what": "a one-time request, not desired state", "remedy": "take the request from an annotation instead"}
			for _, path := range t.options.denied() {
				faults = append(faults, check.If(t.fields[path].Declared, check.Fault{Path: path, Details: request})...)
			}
			supported := check.Details{"what": vendorMessage, "remedy": vendorRemedy}
			for _, path := range t.options.hinted() {
				faults = append(faults, check.If(t.fields[path].Declared, check.Fault{Path: path, Details: supported, Hint: true})...)
			}
			for _, path := range t.nonces {
				isKnown := slices.Contains(append(builtin(), vendor()...), path) || t.options.isListed(path)
				faults = append(faults, check.If(!isKnown, check.Fault{Path: path, Details: supported, Hint: true})...)
			}
			return faults
		}),
	}
}
