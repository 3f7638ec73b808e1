package childidentity

import (
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/text"
)

// Removed denies the removal of an identity label or annotation.
func Removed() check.Check {
	return check.Check{
		Name:     "child-identity/removed",
		Summary:  "A key by which a controller finds its child is removed.",
		Severity: check.Error,
		MadeBy:   check.Webhook,
		Message:  "{path} is how the controller finds this object, and its value {was} would be removed",
		Remedy:   wayOut + "{handover}",
		Finds: check.In(func(w write) (faults []check.Fault) {
			for _, k := range w.options.keys() {
				was, had := k.of(w.Old)
				if _, has := k.of(w.Object); had && !has {
					faults = append(faults, w.fault(k.path(), check.Details{"was": text.Show(was)}))
				}
			}
			return faults
		}),
		FindsCEL:   "guarded && removedKeys != []",
		Waiver:     handOver,
		WaivedCEL:  "handedOver",
		MessageCEL: "removedKeys.join(', ') + ' is how the controller finds this object, and would be removed; ' + identityRemedy",
		Facts: `
removedIn(keys, now, was) = keys.filter(key, key in was && !(key in now))
removedKeys = removedIn(identityLabels, labels, storedLabels) + removedIn(identityAnnotations, annotations, storedAnnotations)
`,
	}
}
