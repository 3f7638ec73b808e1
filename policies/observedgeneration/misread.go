package observedgeneration

import (
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/internal/summary"
)

// Misread notes a schema that misleads kstatus, where no other check says so.
func Misread() check.Check {
	return check.Check{
		Name:     "schema/kstatus-misreads",
		Summary:  "kstatus, and so helm --wait and Flux, can take an unfinished object for ready.",
		Severity: check.Hint,
		MadeBy:   check.Lint | check.Scan,
		Message:  "kstatus takes {which} object for ready before the controller has seen it, so helm --wait returns too early",
		Remedy:   "{cure}",
		Finds: check.In(func(v declared) []check.Fault {
			trust := v.Trust(v.Retrofit.Added, summary.Unfilled{})
			details := check.Details{"which": "a new or changed", "cure": "`statute readiness` says what its author must change"}
			switch {
			case trust.OnCreate:
				details["which"] = "a changed"
			case trust.OnUpdate:
				details["which"] = "a new"
			}
			if v.Trust(v.plan.Mark, summary.Unfilled{}).Full() {
				details["cure"] = "if its controller reports, cure that with `statute retrofit`, or `statute lint --patch --retrofit`"
			}
			misled := !trust.OnUpdate || !trust.OnCreate && !v.lacksInitial()
			return check.If(misled && v.StatusSubresource, check.Fault{Path: status.TopPath, Details: details})
		}),
	}
}
