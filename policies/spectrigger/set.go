package spectrigger

import (
	"fmt"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/text"
)

// Set denies setting or changing a field such as spec.reconcileAt.
func Set() check.Check {
	return check.Check{
		Name:     "spec-trigger/set",
		Summary:  "A one-time request is set in spec.",
		Severity: check.Error,
		MadeBy:   check.Webhook | check.Lint | check.Scan,
		Message:  "{path} is a one-time request, not desired state",
		Remedy:   "{remedy}",
		Finds: check.In(func(w write) (faults []check.Fault) {
			for _, path := range w.options.Denied() {
				if w.sets(path) {
					faults = append(faults, check.Fault{Path: path, Details: check.Details{"remedy": w.remedy(path)}})
				}
			}
			return faults
		}),
		FindsCEL: "triggersSet != []",
		MessageCEL: `triggersSet.join(', ') + ' is a one-time request, not desired state; ' + (requestKeyWord == '' ? 'remove it'
			: 'run: ' + annotateCommand + ' ' + requestKeyWord + '="$(date +%s)"') + ', or see specTrigger.allow'`,
	}
}

func (w write) remedy(path string) string {
	letPass := "list it in specTrigger.allow"
	if w.options.isListed(path) {
		letPass = "take it out of specTrigger.fields (specTrigger.allow is for built-in names)"
	}
	if w.requestKey == "" {
		return "remove it, or " + letPass
	}
	return fmt.Sprintf(`if the operator reads no annotation, %s; otherwise run: %s %s="$(date +%%s)"`,
		letPass, check.AnnotateCommand(w.Request), text.Shell(w.requestKey))
}
