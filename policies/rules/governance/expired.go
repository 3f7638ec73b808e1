package governance

import (
	"time"

	"github.com/statute-dev/statute/internal/check"
)

// Deadline is the end of an exception.
type Deadline struct {
	Path, Until string
	Left        time.Duration
}

func (d Deadline) fault() check.Fault {
	return check.Fault{Path: d.Path, Details: check.Details{"until": d.Until}}
}

// Expired notes an exception whose until has passed.
func Expired() check.Check {
	return check.Check{
		Name:     "policy/expired",
		Summary:  "An exception has ended.",
		Severity: check.Hint,
		MadeBy:   check.Scan | check.Doctor,
		Message:  "{path} ended at {until}, and lowers nothing any more",
		Remedy:   "remove it, or give it a later until",
		Finds:    check.In(func(d Deadline) []check.Fault { return check.If(d.Left <= 0, d.fault()) }),
	}
}
