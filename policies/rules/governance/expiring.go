package governance

import (
	"time"

	"github.com/statute-dev/statute/internal/check"
)

// notice is also in the chart's alert.
const notice = 14 * 24 * time.Hour

// Expiring notes an exception whose until is near, while there is time to act.
func Expiring() check.Check {
	return check.Check{
		Name:     "policy/expiring",
		Summary:  "An exception ends within 14 days.",
		Severity: check.Hint,
		MadeBy:   check.Scan | check.Doctor,
		Message:  "{path} ends at {until}",
		Remedy:   "see who still uses it with `statute report`",
		Finds:    check.In(func(d Deadline) []check.Fault { return check.If(d.Left > 0 && d.Left <= notice, d.fault()) }),
	}
}
