package conduct

import "github.com/statute-dev/statute/internal/check"

// Unhandled finds a controller that leaves a reconcile request unanswered.
func Unhandled() check.Check {
	return check.Check{
		Name:     "conform/unhandled",
		Summary:  "The controller did not acknowledge a reconcile request.",
		Severity: check.Warning,
		MadeBy:   check.Conform,
		Message:  "{outcome}",
		Remedy:   "reconcile when the annotation changes, and acknowledge it when that pass ends",
		Finds: check.In(func(h History) []check.Fault {
			return check.If(h.unhandled != "", check.Fault{Path: "metadata.annotations", Details: check.Details{"outcome": h.unhandled}})
		}),
	}
}
