package observedgeneration

import (
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/status"
)

// StringSlot warns of a schema in which status.observedGeneration is a string, or may be one.
func StringSlot() check.Check {
	return check.Check{
		Name:     "schema/string-generation",
		Summary:  "status.observedGeneration is or can be a string, which kstatus cannot read.",
		Severity: check.Warning,
		MadeBy:   check.Lint | check.Scan,
		Message:  "{path} can hold a string, which kstatus cannot read",
		Remedy:   "make it an integer in the next API version",
		Finds: check.In(func(v declared) []check.Fault {
			return check.If(v.Top.TakesString, check.Fault{Path: status.TopPath})
		}),
	}
}
