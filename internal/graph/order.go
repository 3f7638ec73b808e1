package graph

import (
	"cmp"
	"container/heap"
	"slices"
)

// Order returns the objects with what they need or follow first, and otherwise as they were added. One is
// only ever held back, so it stays behind what it may silently rely on, such as its Namespace. In a cycle,
// edges that only follow give way. Objects in a cycle of needs, or behind one, are left out.
func (g *Graph) Order() []Key {
	g.mu.RLock()
	defer g.mu.RUnlock()
	s := sorter{graph: g, waits: make([]wait, len(g.vertices)), dependents: make([][]dependent, len(g.vertices))}
	ids := g.inOrder()
	for _, id := range ids {
		s.note(id, g.vertices[id].needs, true)
		s.note(id, g.vertices[id].follows, false)
	}
	for _, id := range ids {
		s.offer(id)
	}
	var order []Key
	for len(s.free)+len(s.following) > 0 {
		from := &s.free
		if len(s.free) == 0 {
			from = &s.following
		}
		id := heap.Pop(from).(queued).id
		if !s.waits[id].done {
			order = append(order, g.vertices[id].key)
			s.finish(id)
		}
	}
	return order
}

type sorter struct {
	graph      *Graph
	waits      []wait
	dependents [][]dependent
	// free wait for nothing, and following only for what they follow.
	free, following queue
}

type wait struct {
	needs, all int
	done       bool
}

type dependent struct {
	id    int
	needs bool
}

func (s *sorter) note(id int, targets []int, needs bool) {
	for _, target := range targets {
		if !s.graph.vertices[target].exists || target == id && !needs {
			continue
		}
		s.dependents[target] = append(s.dependents[target], dependent{id, needs})
		s.waits[id].all++
		if needs {
			s.waits[id].needs++
		}
	}
}

func (s *sorter) offer(id int) {
	switch item := (queued{id, s.graph.vertices[id].added}); {
	case s.waits[id].all == 0:
		heap.Push(&s.free, item)
	case s.waits[id].needs == 0:
		heap.Push(&s.following, item)
	}
}

func (s *sorter) finish(id int) {
	s.waits[id].done = true
	for _, d := range s.dependents[id] {
		s.waits[d.id].all--
		if d.needs {
			s.waits[d.id].needs--
		}
		s.offer(d.id)
	}
}

type queued struct{ id, added int }

type queue []queued

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i].added < q[j].added }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(item any)     { *q = append(*q, item.(queued)) }

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

// inOrder lists the objects that exist, as they were added.
func (g *Graph) inOrder() []int {
	var ids []int
	for id, v := range g.vertices {
		if v.exists {
			ids = append(ids, id)
		}
	}
	slices.SortFunc(ids, func(a, b int) int { return cmp.Compare(g.vertices[a].added, g.vertices[b].added) })
	return ids
}
