package childidentity

import (
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/text"
)

// HandedOver lists the objects that have the annotation statute.dev/hand-over.
func HandedOver() check.Check {
	released := key{"annotations", handOverKey}
	return check.Check{
		Name:     "child-identity/handed-over",
		Summary:  "An object has been released from the guard of its identity.",
		Severity: check.Hint,
		MadeBy:   check.Scan,
		Message:  "it was handed over with the reason {reason}, so its identity is not guarded",
		Remedy:   "remove the annotation " + handOverKey + " once it has its new owner",
		Finds: check.In(func(c child) []check.Fault {
			reason, annotated := c.GetAnnotations()[handOverKey]
			return check.If(c.options.HandOver && annotated, check.Fault{Path: released.path(), Details: check.Details{"reason": text.Show(reason)}})
		}),
	}
}
