package retrofitting

import (
	"cmp"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/summary"
	"github.com/statute-dev/statute/internal/text"
)

// MayNotRepair is in the message for a CRD that LeftAlone describes. `statute retrofit` looks for it.
const MayNotRepair = "the server may not repair its objects"

// LeftAlone returns the facts of a CRD that would get the retrofit if the server had the rights.
func LeftAlone(crd string, cause error) check.Facts {
	return wanted{
		plan:   summary.Plan{LeftOut: "nothing is added, because " + MayNotRepair + " (" + cause.Error() + ")"},
		remedy: "run `statute retrofit " + text.Shell(crd) + "`",
	}
}

// Partial says why the retrofit leaves a CRD alone, or gives it only a part.
func Partial() check.Check {
	return check.Check{
		Name:     "schema/retrofit-partial",
		Summary:  "The retrofit leaves out a part that could do harm, or all of it.",
		Severity: check.Warning,
		MadeBy:   check.Webhook | check.Lint | check.Scan,
		Message:  "the retrofit is partial: {reason}",
		Remedy:   "{remedy}",
		Finds: check.In(func(v wanted) []check.Fault {
			remedy := cmp.Or(v.remedy, "`statute readiness` says which readers can trust this CRD")
			return check.If(v.plan.LeftOut != "", check.Fault{Path: "status", Details: check.Details{"reason": v.plan.LeftOut, "remedy": remedy}})
		}),
	}
}
