package lint

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/cmd/statute/internal/catalog"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/policies/dependson"
)

// link reports missing dependencies and cycles.
func (l *Linter) link(instances []*instance) {
	placed := make([]catalog.Placed, len(instances))
	for n, i := range instances {
		placed[n] = catalog.Placed{Node: i.node, Kind: i.kind, Scope: i.scope, Loose: i.loose}
	}
	edges, missing := catalog.Resolve(placed)

	// Flux fills in a variable when it applies the object.
	hasVariable := func(key types.NamespacedName) bool { return strings.Contains(key.String(), "${") }
	for n, i := range instances {
		l.report(i, policies.Inspector{Resource: i.kind.Resource}.Links(i.node.Key, dependson.Links{Unsure: true, Missing: slices.DeleteFunc(missing[n], hasVariable)}))
	}

	// Another check finds those.
	isToItself := func(e catalog.Edge) bool { return placed[e.From].Key == placed[e.To].Key }
	for _, cycle := range catalog.Graph(len(placed), slices.DeleteFunc(edges, isToItself)).Cycles() {
		members := catalog.Indexes(cycle)
		var keys []types.NamespacedName
		for _, n := range members {
			keys = append(keys, placed[n].Key)
		}
		first := instances[members[0]]
		l.report(first, policies.Inspector{Resource: first.kind.Resource}.Links(first.node.Key, dependson.Links{Cycle: keys}))
	}
}
