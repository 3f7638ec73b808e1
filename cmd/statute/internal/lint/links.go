package lint

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/cmd/statute/internal/catalog"
	"github.com/statute-dev/statute/cmd/statute/internal/checks"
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
		for _, f := range checks.MissingDependencies(i.kind.Resource, i.node.Key, slices.DeleteFunc(missing[n], hasVariable)) {
			// It may be in the cluster.
			l.report(i, f.AsHint())
		}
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
		l.report(first, checks.Cycle(first.kind.Resource, keys)...)
	}
}
