package childidentity

import (
	"slices"

	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/text"
	"github.com/statute-dev/statute/policies/rule"
)

// owner denies a change of the controller reference, on an object with an identity label or annotation.
var owner = rule.Check[childWrite]{
	Name:    "child-identity/owner",
	Summary: "A child's controller reference is changed or removed.",
	Denies:  true,
	Message: "the controller reference to {owner} would be changed or removed",
	Remedy:  wayOut + "{handover}",
	Finds: func(w childWrite) []rule.Violation {
		isChild := slices.ContainsFunc(w.options.keys(), func(k key) bool {
			_, had := k.of(w.Old)
			return had
		})
		was := controllerOf(w.Old)
		if !w.options.ControllerRef || !isChild || was == nil || jsonmap.Equal(was, controllerOf(w.Object)) {
			return nil
		}
		return []rule.Violation{w.violation("metadata.ownerReferences", rule.Details{"owner": text.Show(was[0])})}
	},
	CEL: rule.CheckCEL{
		Finds: `guardsOwner && guarded && isChild
			&& [controllersIn(storedOwners)].exists(was, was != [] && [controllersIn(owners)].exists(now, now == [] || now[0] != was[0]))`,
		Waiver:  handOver,
		Waived:  "handedOver",
		Message: "'the controller reference would be changed or removed; ' + identityRemedy",
		Facts: `
isChild = identityLabels.exists(key, key in storedLabels) || identityAnnotations.exists(key, key in storedAnnotations)
controllersIn(references) = references.map(owner, type(owner) == map && holds(owner.controller, true), [asText(owner.name), asText(owner.kind), asText(owner.uid)])
`,
	},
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
