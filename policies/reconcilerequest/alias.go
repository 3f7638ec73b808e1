package reconcilerequest

import "github.com/statute-dev/statute/internal/check"

// Alias finds an alias that the controller will not read. Beside a request, one with another value may just be the older of the two.
func Alias() check.Check {
	return check.Check{
		Name:     "reconcile-request/alias",
		Summary:  "An alias is set without the key that the controller reads.",
		Severity: check.Warning,
		MadeBy:   check.Lint | check.Scan,
		Message:  "{alias} is set without {request}, which is the key that the controller reads",
		Remedy:   "use that key",
		Finds: check.In(func(w write) []check.Fault {
			_, requested := w.now[w.requestKey()]
			alias, found := w.changedAlias(w.requestKey())
			return check.If(found && !requested, check.Fault{Path: annotation(alias).String(), Details: check.Details{"alias": alias, "request": w.requestKey()}})
		}),
	}
}
