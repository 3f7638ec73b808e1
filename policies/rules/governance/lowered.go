package governance

import (
	"cmp"

	"github.com/statute-dev/statute/internal/check"
)

// Remoding is a write of a CRD. A mode is empty if the CRD is not enrolled, and does not heed maxMode.
type Remoding struct {
	Stored, Written check.Mode
	// Relabelled is true if the write changes the mode label.
	Relabelled bool
}

// Lowered notes a CRD write that lowers its mode or ends its enrolment, so that the log shows who did it.
func Lowered() check.Check {
	return check.Check{
		Name:     "policy/lowered",
		Summary:  "A change of a CRD's labels or categories lowers its mode, or ends its enrolment.",
		Severity: check.Hint,
		MadeBy:   check.Webhook,
		Message:  "the mode goes from {was} to {now}",
		Remedy:   "take the change back when its cause is gone",
		Finds: check.In(func(r Remoding) []check.Fault {
			fault := check.Fault{Details: check.Details{"was": string(r.Stored), "now": string(cmp.Or(r.Written, "none"))}}
			if r.Relabelled {
				fault.Path = modeLabelPath
			}
			return check.If(r.Stored != "" && r.Stored.AtMost(r.Written) != r.Stored, fault)
		}),
	}
}
