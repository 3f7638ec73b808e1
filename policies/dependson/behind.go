package dependson

import (
	"slices"

	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/text"
	"github.com/statute-dev/statute/policies/rule"
)

// behind warns when a write changes the lockstep label, and a dependency still has another value.
var behind = rule.Check[links]{
	Name:    "depends-on/behind",
	Summary: "An update overtakes one of the object's dependencies.",
	Message: "{label} becomes {value} while the dependency {dependency} {theirs}",
	Remedy:  "update dependencies first, as `statute order` does",
	Finds: func(l links) (violations []rule.Violation) {
		index, label := l.change.Dependencies, string(l.options.LockstepLabel)
		if index == nil || l.change.Old == nil || l.now.Lockstep == "" || l.now.Lockstep == l.was.Lockstep {
			return nil
		}
		for _, key := range slices.Concat(l.now.Needs, l.now.Follows) {
			value, _ := index.Lockstep(key)
			if value == "" || value == l.now.Lockstep || key == l.now.Key {
				continue
			}
			violations = append(violations, rule.Violation{
				Path: fieldpath.At("metadata", "labels", label).String(),
				Details: rule.Details{
					"label":      label,
					"value":      text.Show(l.now.Lockstep),
					"dependency": text.Plain(key.Name),
					"theirs":     "has another value",
				},
				Private: rule.Details{"theirs": "is at " + text.Show(value)},
			})
		}
		return violations
	},
	CEL: rule.CheckCEL{Sends: "relabelled"},
}
