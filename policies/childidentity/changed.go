package childidentity

import (
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/text"
)

// Changed denies a new value for an identity label or annotation that the stored object has.
func Changed() check.Check {
	return check.Check{
		Name:     "child-identity/changed",
		Summary:  "A key by which a controller finds its child is changed.",
		Severity: check.Error,
		MadeBy:   check.Webhook,
		Message:  "{path} is how the controller finds this object, and would change from {was} to {value}",
		Remedy:   wayOut + "{handover}",
		Finds: check.In(func(w write) (faults []check.Fault) {
			for _, k := range w.options.keys() {
				was, had := k.of(w.Old)
				if value, has := k.of(w.Object); had && has && value != was {
					faults = append(faults, w.fault(k.path(), check.Details{"was": text.Show(was), "value": text.Show(value)}))
				}
			}
			return faults
		}),
		FindsCEL:   "guarded && changedKeys != []",
		Waiver:     handOver,
		WaivedCEL:  "handedOver",
		MessageCEL: "changedKeys.join(', ') + ' is how the controller finds this object, and would change; ' + identityRemedy",
		Facts: `
changedIn(keys, now, was) = keys.filter(key, key in was && key in now && !same(now[key], was[key]))
changedKeys = changedIn(identityLabels, labels, storedLabels) + changedIn(identityAnnotations, annotations, storedAnnotations)
`,
	}
}
