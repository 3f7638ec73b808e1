package catalog

import (
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/internal/graph"
)

// Placed is an object with its dependencies, where it is applied. Its Kind is nil if it is built in.
type Placed struct {
	graph.Node
	Kind *Type
	// Scope is the same for all that is applied together. Loose is true if that is merely a folder.
	Scope string
	Loose bool
}

// Edge leads from an object to one that goes before it, by their indexes.
type Edge struct {
	From, To int
	// Needs is false for an edge that gives way in a cycle.
	Needs bool
}

// Resolve finds each object's dependencies, and lists those that are nowhere. An edge stays within its
// scope, since clusters repeat their names. Failing that, it may lead from one loose folder to another.
func Resolve(objects []Placed) (edges []Edge, missing map[int][]types.NamespacedName) {
	type address struct {
		kind *Type
		key  types.NamespacedName
		// scope is empty for all scopes.
		scope string
	}
	index := map[address][]int{}
	for n, o := range objects {
		for _, at := range []address{{o.Kind, o.Key, o.Scope}, {o.Kind, o.Key, ""}} {
			index[at] = append(index[at], n)
		}
	}
	missing = map[int][]types.NamespacedName{}
	for from, o := range objects {
		for i, key := range slices.Concat(o.Needs, o.Follows) {
			needs := i < len(o.Needs)
			near, anywhere := index[address{o.Kind, key, o.Scope}], index[address{o.Kind, key, ""}]
			for _, to := range near {
				edges = append(edges, Edge{from, to, needs})
			}
			if anywhere == nil {
				missing[from] = append(missing[from], key)
			}
			if near != nil || !o.Loose {
				continue
			}
			for _, to := range anywhere {
				if objects[to].Loose {
					// Among several, nothing says which is meant.
					edges = append(edges, Edge{from, to, needs && len(anywhere) == 1})
				}
			}
		}
	}
	return edges, missing
}

// Graph has a vertex for each index below count.
func Graph(count int, edges []Edge) *graph.Graph {
	key := func(n int) types.NamespacedName { return types.NamespacedName{Name: strconv.Itoa(n)} }
	nodes := make([]graph.Node, count)
	for _, e := range edges {
		if e.Needs {
			nodes[e.From].Needs = append(nodes[e.From].Needs, key(e.To))
		} else {
			nodes[e.From].Follows = append(nodes[e.From].Follows, key(e.To))
		}
	}
	all := &graph.Graph{}
	for n, node := range nodes {
		node.Key = key(n)
		all.Set(node)
	}
	return all
}

// Indexes turns the vertices of a Graph back into indexes.
func Indexes(keys []types.NamespacedName) []int {
	all := make([]int, len(keys))
	for i, key := range keys {
		all[i], _ = strconv.Atoi(key.Name)
	}
	return all
}
