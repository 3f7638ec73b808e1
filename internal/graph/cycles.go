package graph

import (
	"fmt"
	"slices"
	"strings"
)

// Cycles returns every object that needs itself, and longer cycles of needs that
// share no object. It returns some cycle whenever there is one.
func (g *Graph) Cycles() [][]Key {
	g.mu.RLock()
	defer g.mu.RUnlock()
	var cycles [][]Key
	depths := make([]int, len(g.vertices))
	for _, root := range g.inOrder() {
		if slices.Contains(g.vertices[root].needs, root) {
			cycles = append(cycles, []Key{g.vertices[root].key})
		}
		if depths[root] == unseen {
			cycles = append(cycles, g.cyclesFrom(root, depths)...)
		}
	}
	return cycles
}

// A vertex's depth is its place on the stack plus one, or one of these.
const (
	unseen = 0
	done   = -1
)

func (g *Graph) cyclesFrom(root int, depths []int) [][]Key {
	type frame struct{ id, next int }
	var cycles [][]Key
	stack := []frame{{id: root}}
	depths[root] = 1
	// The frames up to taken are in a reported cycle, or lead to one.
	taken := 0
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		needs := g.vertices[top.id].needs
		if top.next == len(needs) {
			depths[top.id] = done
			stack = stack[:len(stack)-1]
			taken = min(taken, len(stack))
			continue
		}
		need := needs[top.next]
		top.next++
		switch {
		case depths[need] == unseen:
			stack = append(stack, frame{id: need})
			depths[need] = len(stack)
		case depths[need] > taken && need != top.id:
			var cycle []Key
			for _, f := range stack[depths[need]-1:] {
				cycle = append(cycle, g.vertices[f.id].key)
			}
			cycles = append(cycles, cycle)
			taken = len(stack)
		}
	}
	return cycles
}

// maxSpelled is how many objects of a cycle are named.
const maxSpelled = 12

// Spell writes a cycle out, as in "a -> b -> a".
func Spell(cycle []string) string {
	names := slices.Clone(cycle[:min(len(cycle), maxSpelled)])
	if len(cycle) > maxSpelled {
		names = append(names, fmt.Sprintf("(%d more)", len(cycle)-maxSpelled))
	}
	return strings.Join(append(names, cycle[0]), " -> ")
}
