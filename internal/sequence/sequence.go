// Package sequence orders things that depend on each other. Nothing recurses,
// so a chain may be of any length.
package sequence

import (
	"container/heap"
	"fmt"
	"slices"
	"strings"
)

// Needs lists, for each item, the positions of the items that must come before it.
type Needs [][]int

// Order returns the positions with dependencies first. An item is only ever
// held back, so it stays behind what it may silently rely on, such as its
// Namespace. Items in a cycle or behind one are left out.
func (needs Needs) Order() []int {
	waiting, dependents := make([]int, len(needs)), make([][]int, len(needs))
	var ready positions
	for i, before := range needs {
		for _, need := range before {
			dependents[need] = append(dependents[need], i)
		}
		if waiting[i] = len(before); waiting[i] == 0 {
			ready = append(ready, i)
		}
	}
	order := make([]int, 0, len(needs))
	for len(ready) > 0 {
		next := heap.Pop(&ready).(int)
		order = append(order, next)
		for _, i := range dependents[next] {
			if waiting[i]--; waiting[i] == 0 {
				heap.Push(&ready, i)
			}
		}
	}
	return order
}

type positions []int

func (p positions) Len() int           { return len(p) }
func (p positions) Less(i, j int) bool { return p[i] < p[j] }
func (p positions) Swap(i, j int)      { p[i], p[j] = p[j], p[i] }
func (p *positions) Push(x any)        { *p = append(*p, x.(int)) }

func (p *positions) Pop() any {
	last := (*p)[len(*p)-1]
	*p = (*p)[:len(*p)-1]
	return last
}

// Cycle is items of which each needs the next, and the last the first.
type Cycle []int

// Cycles returns every self-edge, and longer cycles that share no item.
// It returns some cycle whenever there is one.
func (needs Needs) Cycles() []Cycle {
	type frame struct{ item, next int }
	const done = -1
	var cycles []Cycle
	// depth is 0 for an item not yet seen, and else its place on the stack plus one.
	depth := make([]int, len(needs))
	for root := range needs {
		if slices.Contains(needs[root], root) {
			cycles = append(cycles, Cycle{root})
		}
		if depth[root] != 0 {
			continue
		}
		// The items up to the depth taken are in a reported cycle or lead to one.
		stack, taken := []frame{{item: root}}, 0
		for depth[root] = 1; len(stack) > 0; {
			top := &stack[len(stack)-1]
			if top.next == len(needs[top.item]) {
				depth[top.item], stack = done, stack[:len(stack)-1]
				taken = min(taken, len(stack))
				continue
			}
			need := needs[top.item][top.next]
			top.next++
			if depth[need] == 0 {
				stack = append(stack, frame{item: need})
				depth[need] = len(stack)
			} else if depth[need] > taken && need != top.item {
				var cycle Cycle
				for _, f := range stack[depth[need]-1:] {
					cycle = append(cycle, f.item)
				}
				cycles, taken = append(cycles, cycle), len(stack)
			}
		}
	}
	return cycles
}

// maxNamed is how many items of a cycle are spelled out.
const maxNamed = 30

// Path spells the cycle out, as in "a -> b -> a".
func (c Cycle) Path(name func(item int) string) string {
	var names []string
	for _, item := range c[:min(len(c), maxNamed)] {
		names = append(names, name(item))
	}
	if len(c) > maxNamed {
		names = append(names, fmt.Sprintf("(%d more)", len(c)-maxNamed))
	}
	return strings.Join(append(names, names[0]), " -> ")
}
