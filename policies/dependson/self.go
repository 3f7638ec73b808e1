package dependson

import (
	"slices"

	"github.com/statute-dev/statute/internal/check"
)

// Self denies a new dependency of an object on itself.
func Self() check.Check {
	return check.Check{
		Name:     "depends-on/self",
		Summary:  "An object depends on itself.",
		Severity: check.Error,
		MadeBy:   check.Webhook | check.Lint | check.Scan,
		Message:  "{path} names this object, which would wait for itself for ever",
		Remedy:   "remove that entry",
		Finds: check.In(func(l links) []check.Fault {
			stored := l.options.entries(l.change.Namespace, l.change.Old)
			wasNamed := slices.ContainsFunc(stored, func(e entry) bool { return e.key == l.now.Key })
			return check.If(slices.Contains(l.now.Needs, l.now.Key) && !wasNamed, check.Fault{Path: string(l.options.Path)})
		}),
		FindsCEL: "edges.exists(edge, namesSelf(edge) && !isForeign(edge) && asText(edge.readyExpr) == '') && !storedEdges.exists(edge, namesSelf(edge))",
		Facts: `
namesSelf(edge) = type(edge) == map && has(edge.name) && same(edge.name, objectName) && objectName != ''
    && (objectNamespace == '' || asText(edge.namespace) == '' || edge.namespace == objectNamespace)
isForeign(edge) = asText(edge.kind) != '' && edge.kind != request.kind.kind
    || asText(edge.apiVersion) != '' && !edge.apiVersion.startsWith(request.kind.group + '/')
`,
	}
}
