package governance

import (
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/text"
)

// Misfit is a part of the config that fits nothing in the cluster.
type Misfit struct {
	Path string
	// Sought is what it names, and Present the like names that the cluster has.
	Sought  string
	Present []string
}

// Unmatched notes a policy, or an entry of one, that has no effect. Most often a name is misspelled.
func Unmatched() check.Check {
	return check.Check{
		Name:     "policy/unmatched",
		Summary:  "A policy, or one of its match or children entries, fits nothing in the cluster.",
		Severity: check.Hint,
		MadeBy:   check.Scan | check.Doctor,
		Message:  "{path} fits nothing in the cluster{nearest}",
		Remedy:   "check its spelling, unless the resource is yet to be installed",
		Finds: check.In(func(m Misfit) []check.Fault {
			fault := check.Fault{Path: m.Path}
			if len(m.Present) > 0 {
				fault.Details = check.Details{"nearest": ", where the nearest is " + text.Plain(text.Nearest(m.Sought, m.Present))}
			}
			return []check.Fault{fault}
		}),
	}
}
