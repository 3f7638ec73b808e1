package reconcilerequest

import (
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/text"
)

// Unhandled finds a request that status has not acknowledged. That a field has changed since a request cannot be seen afterwards.
func Unhandled() check.Check {
	return check.Check{
		Name:     "reconcile-request/unhandled",
		Summary:  "A request has waited too long for its controller.",
		Severity: check.Warning,
		MadeBy:   check.Scan,
		Message:  "the request {token} has not {acknowledged}",
		Remedy:   "check that the controller is running",
		Finds: check.In(func(w write) []check.Fault {
			token := jsonmap.Text(w.now, w.requestKey())
			fault := check.Fault{Path: annotation(w.requestKey()).String(), Details: check.Details{"token": text.Show(token)}}
			switch {
			case token == "":
			case w.options.Acknowledgement == Removal:
				fault.Details["acknowledged"] = "been removed"
				fault.Pending = "requested " + text.Show(token)
			case w.echoes && w.options.HandledPath().Get(w.object) != token:
				fault.Details["acknowledged"] = "reached " + string(w.options.HandledField)
				fault.Pending = "handled " + text.Show(w.options.HandledPath().Get(w.object))
			}
			return check.If(fault.Pending != "", fault)
		}),
	}
}
