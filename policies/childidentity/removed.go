package childidentity

import (
	"github.com/statute-dev/statute/internal/text"
	"github.com/statute-dev/statute/policies/rule"
)

// removed denies the removal of an identity label or annotation.
var removed = rule.Check[childWrite]{
	Name:    "child-identity/removed",
	Summary: "A key by which a controller finds its child is removed.",
	Denies:  true,
	Message: "{path} is how the controller finds this object, and its value {was} would be removed",
	Remedy:  wayOut + "{handover}",
	Finds: func(w childWrite) (violations []rule.Violation) {
		for _, k := range w.options.keys() {
			was, had := k.of(w.Old)
			if _, has := k.of(w.Object); had && !has {
				violations = append(violations, w.violation(k.path(), rule.Details{"was": text.Show(was)}))
			}
		}
		return violations
	},
	CEL: rule.CheckCEL{
		Finds:   "guarded && removedKeys != []",
		Waiver:  handOver,
		Waived:  "handedOver",
		Message: "removedKeys.join(', ') + ' is how the controller finds this object, and would be removed; ' + identityRemedy",
		Facts: `
removedIn(keys, now, was) = keys.filter(key, key in was && !(key in now))
removedKeys = removedIn(identityLabels, labels, storedLabels) + removedIn(identityAnnotations, annotations, storedAnnotations)
`,
	},
}
