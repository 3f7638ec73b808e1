package dependson

import (
	"slices"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/graph"
	"github.com/statute-dev/statute/policies/rule"
)

// cycle warns of a new dependency that closes a cycle. It does not deny, because a commit that reverses one passes through a cycle.
var cycle = rule.Check[links]{
	Name:    "depends-on/cycle",
	Summary: "Dependencies form a cycle, in which nothing becomes ready.",
	Message: "{path} closes {cycle}, in which nothing becomes ready",
	Remedy:  "remove one of its edges",
	Finds: func(l links) []rule.Violation {
		keys := l.newCycle()
		if keys == nil {
			return nil
		}
		// A writer may not be allowed to read any other object, and is told only what it wrote itself.
		return []rule.Violation{l.options.cycleViolation(keys, "a cycle with its edge to "+fullName(keys[1]))}
	},
	CEL: rule.CheckCEL{Sends: "edges != storedEdges"},
}

func (o *Options) cycleViolation(keys []graph.Key, public string) rule.Violation {
	return rule.Violation{Path: string(o.Path), Details: rule.Details{"cycle": public}, Private: rule.Details{"cycle": spell(keys, fullName)}}
}

// CycleFinding is about the first object of a cycle that a command has found.
func (o *Options) CycleFinding(keys []graph.Key) check.Finding {
	return cycle.Finding(o.cycleViolation(keys, spell(keys, func(key graph.Key) string { return NameIn(keys[0].Namespace, key) })))
}

func spell(cycle []graph.Key, name func(graph.Key) string) string {
	var names []string
	for _, key := range cycle {
		names = append(names, name(key))
	}
	return "the cycle " + graph.Spell(slices.Compact(names))
}
