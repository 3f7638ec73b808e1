package spectrigger

import (
	"fmt"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/text"
	"github.com/statute-dev/statute/policies/rule"
)

// set denies setting or changing a field such as spec.reconcileAt.
var set = rule.Check[specWrite]{
	Name:    "spec-trigger/set",
	Summary: "A one-time request is set in spec.",
	Denies:  true,
	Message: "{path} is a one-time request, not desired state",
	Remedy:  "{remedy}",
	Finds: func(w specWrite) (violations []rule.Violation) {
		for _, path := range w.options.Denied() {
			if Sets(w.Request, path, w.fields[path]) {
				violations = append(violations, rule.Violation{Path: path, Details: rule.Details{"remedy": w.remedy(path)}})
			}
		}
		return violations
	},
	CEL: rule.CheckCEL{
		Finds: "triggersSet != []",
		Message: `triggersSet.join(', ') + ' is a one-time request, not desired state; ' + (requestKeyWord == '' ? 'remove it'
			: 'run: ' + annotateCommand + ' ' + requestKeyWord + '="$(date +%s)"') + ', or see specTrigger.allow'`,
	},
}

func (w specWrite) remedy(path string) string {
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
