package dependson

import (
	"slices"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/graph"
)

// Cycle warns of a new dependency that closes a cycle. It does not deny, because a commit that reverses one passes through a cycle.
func Cycle() check.Check {
	return check.Check{
		Name:     "depends-on/cycle",
		Summary:  "Dependencies form a cycle, in which nothing becomes ready.",
		Severity: check.Warning,
		MadeBy:   check.Webhook | check.Lint | check.Scan,
		Message:  "{path} closes {cycle}, in which nothing becomes ready",
		Remedy:   "remove one of its edges",
		Finds: check.In(func(l links) []check.Fault {
			if len(l.Cycle) < 2 {
				return nil
			}
			// A writer may not be allowed to read any other object, and is told only what it wrote itself.
			public := "a cycle with its edge to " + fullName(l.Cycle[1])
			if l.change.Object == nil {
				public = spell(l.Cycle, l.localName)
			}
			return []check.Fault{{
				Path:    string(l.options.Path),
				Details: check.Details{"cycle": public},
				Private: check.Details{"cycle": spell(l.Cycle, fullName)},
			}}
		}),
		SendsCEL: "edges != storedEdges",
	}
}

func spell(cycle []graph.Key, name func(graph.Key) string) string {
	var names []string
	for _, key := range cycle {
		names = append(names, name(key))
	}
	return "the cycle " + graph.Spell(slices.Compact(names))
}
