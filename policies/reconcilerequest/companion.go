package reconcilerequest

import (
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/format"
	"github.com/statute-dev/statute/internal/text"
)

// Companion warns when forceAt, or the like, is set to another value than the request. One stays behind
// after each plain request, so on a stored object it means nothing.
func Companion() check.Check {
	return check.Check{
		Name:     "reconcile-request/companion",
		Summary:  "A companion such as forceAt differs from the request, so the controller will not act on it.",
		Severity: check.Warning,
		MadeBy:   check.Webhook | check.Lint,
		Message:  "{companion} is {value}, which differs from {request}, so the controller will not act on it",
		Remedy:   "set both to the same value in one write",
		Finds: check.In(func(w write) (faults []check.Fault) {
			token, requested := w.now[w.requestKey()].(string)
			if w.atRest {
				// A manifest has its aliases copied when it is applied.
				token, requested, _ = w.resolve(w.requestKey())
			}
			for _, key := range format.Strings(w.options.Companions) {
				if value, changed := w.changed(key); changed && (!requested || token != value) {
					details := check.Details{"companion": key, "value": text.Show(value), "request": w.requestKey()}
					faults = append(faults, check.Fault{Path: annotation(key).String(), Details: details})
				}
			}
			return faults
		}),
		FindsCEL: "companionKeys.exists(key, isRewritten(key) && differsFrom(key, requestKey))",
	}
}
