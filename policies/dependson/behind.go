package dependson

import (
	"slices"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/text"
)

// Behind warns when a write changes the lockstep label, and a dependency still has another value.
func Behind() check.Check {
	return check.Check{
		Name:     "depends-on/behind",
		Summary:  "An update overtakes one of the object's dependencies.",
		Severity: check.Warning,
		MadeBy:   check.Webhook,
		Message:  "{label} becomes {value} while the dependency {dependency} {theirs}",
		Remedy:   "update dependencies first, as `statute order` does",
		Finds: check.In(func(l links) (faults []check.Fault) {
			index, label := l.change.Dependencies, string(l.options.LockstepLabel)
			if index == nil || l.change.Old == nil || l.now.Lockstep == "" || l.now.Lockstep == l.was.Lockstep {
				return nil
			}
			for _, key := range slices.Concat(l.now.Needs, l.now.Follows) {
				value, _ := index.Lockstep(key)
				if value == "" || value == l.now.Lockstep || key == l.now.Key {
					continue
				}
				faults = append(faults, check.Fault{
					Path: fieldpath.At("metadata", "labels", label).String(),
					Details: check.Details{
						"label":      label,
						"value":      text.Show(l.now.Lockstep),
						"dependency": text.Plain(key.Name),
						"theirs":     "has another value",
					},
					Private: check.Details{"theirs": "is at " + text.Show(value)},
				})
			}
			return faults
		}),
		SendsCEL: "relabelled",
	}
}
