package dependson

import (
	"slices"

	"github.com/statute-dev/statute/policies/rule"
)

// self denies a new dependency of an object on itself.
var self = rule.Check[links]{
	Name:    "depends-on/self",
	Summary: "An object depends on itself.",
	Denies:  true,
	Message: "{path} names this object, which would wait for itself for ever",
	Remedy:  "remove that entry",
	Finds: func(l links) []rule.Violation {
		stored := l.options.entries(l.change.Namespace, l.change.Old)
		wasNamed := slices.ContainsFunc(stored, func(e entry) bool { return e.key == l.now.Key })
		return rule.If(slices.Contains(l.now.Needs, l.now.Key) && !wasNamed, rule.Violation{Path: string(l.options.Path)})
	},
	CEL: rule.CheckCEL{
		Finds: "edges.exists(edge, namesSelf(edge) && !isForeign(edge) && asText(edge.readyExpr) == '') && !storedEdges.exists(edge, namesSelf(edge))",
		Facts: `
namesSelf(edge) = type(edge) == map && has(edge.name) && same(edge.name, objectName) && objectName != ''
    && (objectNamespace == '' || asText(edge.namespace) == '' || edge.namespace == objectNamespace)
isForeign(edge) = asText(edge.kind) != '' && edge.kind != request.kind.kind
    || asText(edge.apiVersion) != '' && !edge.apiVersion.startsWith(request.kind.group + '/')
`,
	},
}
