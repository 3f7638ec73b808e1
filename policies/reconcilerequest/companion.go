package reconcilerequest

import (
	"github.com/statute-dev/statute/internal/format"
	"github.com/statute-dev/statute/internal/text"
	"github.com/statute-dev/statute/policies/rule"
)

// companion warns when forceAt, or the like, is set to another value than the request. One stays behind
// after each plain request, so on a stored object it means nothing.
var companion = rule.Check[annotationWrite]{
	Name:    "reconcile-request/companion",
	Summary: "A companion such as forceAt differs from the request, so the controller will not act on it.",
	Message: "{companion} is {value}, which differs from {request}, so the controller will not act on it",
	Remedy:  "set both to the same value in one write",
	Finds: func(w annotationWrite) (violations []rule.Violation) {
		token, requested := w.now[w.requestKey()].(string)
		if w.atRest {
			// A manifest has its aliases copied when it is applied.
			token, requested, _ = w.resolve(w.requestKey())
		}
		for _, key := range format.Strings(w.Companions) {
			if value, changed := w.changed(key); changed && (!requested || token != value) {
				details := rule.Details{"companion": key, "value": text.Show(value), "request": w.requestKey()}
				violations = append(violations, rule.Violation{Path: annotation(key).String(), Details: details})
			}
		}
		return violations
	},
	CEL: rule.CheckCEL{Finds: "companionKeys.exists(key, isRewritten(key) && differsFrom(key, requestKey))"},
}
