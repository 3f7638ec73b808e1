package installation

import (
	"strings"

	"github.com/statute-dev/statute/internal/check"
)

// Unregistered finds an install that the API server has not been told to call.
func Unregistered() check.Check {
	return check.Check{
		Name:     "install/unregistered",
		Summary:  "A webhook configuration is missing or empty, so no write is judged.",
		Severity: check.Warning,
		MadeBy:   check.Scan | check.Doctor,
		Message:  "{reason}",
		Remedy:   "{remedy}",
		Finds: check.In(func(o Observed) []check.Fault {
			reason, remedy := strings.Join(o.Unregistered, ", and "), "install or upgrade the chart, and check that its pods are ready"
			switch {
			case o.Disabled:
				reason, remedy = "registration.mode is Disabled", "set it to Managed or Static"
			case o.Static:
				remedy = "install or upgrade the chart, and run `statute render --apply`"
			}
			return check.If(reason != "", check.Fault{Details: check.Details{"reason": reason, "remedy": remedy}})
		}),
	}
}
