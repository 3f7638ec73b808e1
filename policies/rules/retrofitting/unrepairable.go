package retrofitting

import (
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/text"
)

// Ungranted is a verb that the server lacks on a CRD that has the mark.
type Ungranted struct{ CRD, Verb string }

// Unrepairable finds a retrofitted CRD whose objects would stay unstamped after an outage.
func Unrepairable() check.Check {
	return check.Check{
		Name:     "retrofit/unrepairable",
		Summary:  "The server may not repair a retrofitted CRD's objects after an outage.",
		Severity: check.Warning,
		MadeBy:   check.Scan | check.Doctor,
		Message:  "the server may not {verb} {crd}, so it cannot repair a stamp that an outage has missed",
		Remedy:   "run `statute retrofit {crd}`",
		Finds: check.In(func(u Ungranted) []check.Fault {
			return check.If(u.Verb != "", check.Fault{Details: check.Details{"verb": u.Verb, "crd": text.Shell(u.CRD)}})
		}),
	}
}
