package statuschurn

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/policies/rule"
)

type churn struct {
	damp    bool
	maxHold time.Duration
	status  *node
}

type timestamp uint8

const (
	none timestamp = iota
	transition
	heartbeat
)

// node is the tree of the paths that lead to timestamps, and to lists whose order means nothing.
type node struct {
	timestamp timestamp
	unordered bool
	// fields is keyed by a map's keys, and items is for a list's.
	fields map[string]*node
	items  *node
}

// at returns the node of a path that starts with status, and adds it if need be.
func (n *node) at(path fieldpath.Path) *node {
	for _, step := range path[1:] {
		if step == fieldpath.Each {
			n.items = cmp.Or(n.items, &node{})
			n = n.items
			continue
		}
		if n.fields == nil {
			n.fields = map[string]*node{}
		}
		n.fields[step] = cmp.Or(n.fields[step], &node{})
		n = n.fields[step]
	}
	return n
}

// repeatedWrite is a write to /status that says nothing new.
type repeatedWrite struct {
	*churn
	change check.Request
	// undo gives status its stored value again.
	undo []jsonmap.Assignment
	// reorders is false if only timestamps differ.
	reorders bool
}

func (c *churn) read(change check.Request) (repeatedWrite, bool) {
	for _, reorders := range []bool{false, true} {
		compared := comparison{maxHold: c.maxHold, reorders: reorders}
		if !compared.alike(c.status, change.Object["status"], change.Old["status"], fieldpath.At("status")) {
			continue
		}
		slices.SortFunc(compared.undo, func(a, b jsonmap.Assignment) int { return cmp.Compare(a.At.JSON(), b.At.JSON()) })
		return repeatedWrite{churn: c, change: change, undo: compared.undo, reorders: reorders}, compared.undo != nil
	}
	return repeatedWrite{}, false
}

// celOptions give the tree as sets of dotted paths, in which a list's items have the path of the list.
func (c *churn) celOptions() cel.Options {
	var transitions, heartbeats, unordered, lists, branches []string
	depth := 0
	var visit func(parent *node, prefix string, level int)
	visit = func(parent *node, prefix string, level int) {
		for _, key := range slices.Sorted(maps.Keys(parent.fields)) {
			n, path := parent.fields[key], prefix+key
			depth = max(depth, level)
			note := func(set *[]string, applies bool) {
				if applies {
					*set = append(*set, path)
				}
			}
			note(&transitions, n.timestamp == transition)
			note(&heartbeats, n.timestamp == heartbeat)
			note(&unordered, n.unordered)
			note(&lists, n.unordered || n.items != nil)
			note(&branches, n.unordered || n.items != nil || n.fields != nil)
			visit(cmp.Or(n.items, n), path+".", level+1)
		}
	}
	visit(c.status, "", 1)
	options := cel.Options{
		"damps":           cel.Bool(c.damp),
		"maxHold":         cel.Text(c.maxHold.String()),
		"restlessFields":  cel.List(slices.Sorted(maps.Keys(c.status.fields))),
		"transitionPaths": cel.List(transitions),
		"heartbeatPaths":  cel.List(heartbeats),
		"unorderedPaths":  cel.List(unordered),
		"listPaths":       cel.List(lists),
		"branchPaths":     cel.List(branches),
	}
	for level := 1; level <= maxLevels; level++ {
		options[fmt.Sprint("goesBelowLevel", level)] = cel.Bool(depth > level)
	}
	return options
}

// saysSomethingNew looks first at the fields that hold no timestamp.
const saysSomethingNew = `size(status) != size(storedStatus) || size(status) <= 64
	&& status.exists(key, !(key in restlessFields) && !(key in storedStatus && same(status[key], storedStatus[key])))
	|| !alikeStatus(true, true)`

// Rule is the whole rule. Its short test passes each write that says something new.
var Rule = rule.Rule[repeatedWrite]{
	Name:   Name,
	Checks: []rule.Check[repeatedWrite]{timestampOnly, reordered},
	Edit:   damp,
	CEL: rule.CEL{
		Decidable: "true",
		Passes:    saysSomethingNew,
		Changes:   status.Differs,
		Facts:     alikeFacts + indexes(),
	},
}
