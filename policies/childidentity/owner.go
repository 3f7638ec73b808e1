package childidentity

import (
	"slices"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/text"
)

// Owner denies a change of the controller reference, on an object with an identity label or annotation.
func Owner() check.Check {
	return check.Check{
		Name:     "child-identity/owner",
		Summary:  "A child's controller reference is changed or removed.",
		Severity: check.Error,
		MadeBy:   check.Webhook,
		Message:  "the controller reference to {owner} would be changed or removed",
		Remedy:   wayOut + "{handover}",
		Finds: check.In(func(w write) []check.Fault {
			isChild := slices.ContainsFunc(w.options.keys(), func(k key) bool {
				_, had := k.of(w.Old)
				return had
			})
			was := controllerOf(w.Old)
			if !w.options.ControllerRef || !isChild || was == nil || jsonmap.Equal(was, controllerOf(w.Object)) {
				return nil
			}
			return []check.Fault{w.fault("metadata.ownerReferences", check.Details{"owner": text.Show(was[0])})}
		}),
		FindsCEL: `guardsOwner && guarded && isChild
			&& [controllersIn(storedOwners)].exists(was, was != [] && [controllersIn(owners)].exists(now, now == [] || now[0] != was[0]))`,
		Waiver:     handOver,
		WaivedCEL:  "handedOver",
		MessageCEL: "'the controller reference would be changed or removed; ' + identityRemedy",
		Facts: `
isChild = identityLabels.exists(key, key in storedLabels) || identityAnnotations.exists(key, key in storedAnnotations)
controllersIn(references) = references.map(owner, type(owner) == map && holds(owner.controller, true), [asText(owner.name), asText(owner.kind), asText(owner.uid)])
`,
	}
}

// controllerOf leaves out the apiVersion, which moves on when the owner's CRD does.
func controllerOf(object map[string]any) []any {
	for _, item := range owners(object) {
		if owner, _ := item.(map[string]any); owner["controller"] == true {
			return []any{jsonmap.Text(owner, "name"), jsonmap.Text(owner, "kind"), jsonmap.Text(owner, "uid")}
		}
	}
	return nil
}
