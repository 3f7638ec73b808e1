package childidentity

import (
	"github.com/statute-dev/statute/internal/text"
	"github.com/statute-dev/statute/policies/rule"
)

// changed denies a new value for an identity label or annotation that the stored object has.
var changed = rule.Check[childWrite]{
	Name:    "child-identity/changed",
	Summary: "A key by which a controller finds its child is changed.",
	Denies:  true,
	Message: "{path} is how the controller finds this object, and would change from {was} to {value}",
	Remedy:  wayOut + "{handover}",
	Finds: func(w childWrite) (violations []rule.Violation) {
		for _, k := range w.options.keys() {
			was, had := k.of(w.Old)
			if value, has := k.of(w.Object); had && has && value != was {
				violations = append(violations, w.violation(k.path(), rule.Details{"was": text.Show(was), "value": text.Show(value)}))
			}
		}
		return violations
	},
	CEL: rule.CheckCEL{
		Finds:   "guarded && changedKeys != []",
		Waiver:  handOver,
		Waived:  "handedOver",
		Message: "changedKeys.join(', ') + ' is how the controller finds this object, and would change; ' + identityRemedy",
		Facts: `
changedIn(keys, now, was) = keys.filter(key, key in was && key in now && !same(now[key], was[key]))
changedKeys = changedIn(identityLabels, labels, storedLabels) + changedIn(identityAnnotations, annotations, storedAnnotations)
`,
	},
}
