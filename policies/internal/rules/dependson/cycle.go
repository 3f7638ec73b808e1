package dependson

import (
	"github.com/statute-dev/statute/policies/internal/check"
	"github.com/statute-dev/statute/policies/internal/graph"
)

// Cycle governs the list of dependencies. It is advisory, because a commit that reverses an edge passes through a cycle.
func Cycle() check.Check {
	return check.Check{
		Name:    "depends-on/cycle",
		Summary: "Dependencies form a cycle, in which nothing becomes ready.",
		Fields:  []string{"spec.dependsOn"},
		Weight:  check.Advises,
		MadeBy:  check.Webhook | check.Lint | check.Scan,
		Message: "{path} closes the cycle {cycle}, in which nothing becomes ready",
		Remedy:  "remove one of its edges",
		Finds: check.In(func(l links) []check.Fault {
			if len(l.Cycle) < 2 {
				return nil
			}
			return []check.Fault{{Path: string(l.options.Path), Details: check.Details{"cycle": graph.Spell(l.Cycle)}}}
		}),
		SendsCEL: "edges != storedEdges",
	}
}
