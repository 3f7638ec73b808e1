// Package graph indexes the dependencies among the objects of one resource.
// No search recurses, so a chain may be of any length.
package graph

import (
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/types"
)

// Key names an object.
type Key = types.NamespacedName

// Node is all that is kept of an object.
type Node struct {
	Key Key
	// Needs must be ready before the object can be. Follows only go before it.
	Needs   []Key
	Follows []Key
	// Lockstep is the value of the lockstep label, or empty.
	Lockstep string
}

// Graph is safe for concurrent use, and its zero value is empty.
type Graph struct {
	mu sync.RWMutex
	// Searches run on positions in vertices, which is much faster than on names.
	ids      map[Key]int
	vertices []vertex
	free     []int
	// added counts the calls of Set.
	added int
}

type vertex struct {
	key      Key
	needs    []int
	follows  []int
	added    int
	lockstep string
	exists   bool
	// uses counts the object itself and the edges that lead to it.
	uses int
}

// Set adds or replaces an object.
func (g *Graph) Set(node Node) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.remove(node.Key)
	needs, follows := g.acquireAll(node.Needs), g.acquireAll(node.Follows)
	id := g.acquire(node.Key)
	g.added++
	g.vertices[id] = vertex{
		key:      node.Key,
		needs:    needs,
		follows:  follows,
		added:    g.added,
		lockstep: node.Lockstep,
		exists:   true,
		uses:     g.vertices[id].uses,
	}
}

// Delete removes an object. Edges that lead to it stay.
func (g *Graph) Delete(key Key) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.remove(key)
}

// Lockstep returns an object's lockstep value, and whether the object exists.
func (g *Graph) Lockstep(key Key) (value string, exists bool) {
	g.mu.RLock()
	defer g.mu.RUnlock()
	id, ok := g.ids[key]
	if !ok {
		return "", false
	}
	return g.vertices[id].lockstep, g.vertices[id].exists
}

// Route returns a shortest path from one of starts to goal, or nil.
func (g *Graph) Route(starts []Key, goal Key) []Key {
	g.mu.RLock()
	defer g.mu.RUnlock()
	end, ok := g.ids[goal]
	if !ok {
		return nil
	}
	// from holds a vertex's predecessor plus one, and a start's own position plus one.
	from := make([]int, len(g.vertices))
	var queue []int
	for _, key := range starts {
		if id, ok := g.ids[key]; ok && from[id] == 0 {
			from[id] = id + 1
			queue = append(queue, id)
		}
	}
	for i := 0; i < len(queue) && from[end] == 0; i++ {
		for _, next := range g.vertices[queue[i]].needs {
			if from[next] == 0 {
				from[next] = queue[i] + 1
				queue = append(queue, next)
			}
		}
	}
	if from[end] == 0 {
		return nil
	}
	route := []Key{goal}
	for id := end; from[id] != id+1; id = from[id] - 1 {
		route = append(route, g.vertices[from[id]-1].key)
	}
	slices.Reverse(route)
	return route
}

func (g *Graph) remove(key Key) {
	id, ok := g.ids[key]
	if !ok || !g.vertices[id].exists {
		return
	}
	v := g.vertices[id]
	g.vertices[id] = vertex{key: key, uses: v.uses}
	for _, other := range slices.Concat(v.needs, v.follows, []int{id}) {
		g.release(other)
	}
}

func (g *Graph) acquireAll(keys []Key) []int {
	var ids []int
	for _, key := range keys {
		ids = append(ids, g.acquire(key))
	}
	return ids
}

func (g *Graph) acquire(key Key) int {
	id, ok := g.ids[key]
	if !ok {
		if n := len(g.free); n > 0 {
			id, g.free = g.free[n-1], g.free[:n-1]
		} else {
			id, g.vertices = len(g.vertices), append(g.vertices, vertex{})
		}
		if g.ids == nil {
			g.ids = map[Key]int{}
		}
		g.ids[key], g.vertices[id] = id, vertex{key: key}
	}
	g.vertices[id].uses++
	return id
}

func (g *Graph) release(id int) {
	v := &g.vertices[id]
	v.uses--
	if v.uses == 0 {
		delete(g.ids, v.key)
		*v = vertex{}
		g.free = append(g.free, id)
	}
}
