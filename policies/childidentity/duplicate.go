package childidentity

import (
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/text"
)

// Duplicate finds two children of one owner with the same identity labels or annotations.
func Duplicate() check.Check {
	return check.Check{
		Name:     "child-identity/duplicate",
		Summary:  "Two children of one owner have the same identity.",
		Severity: check.Warning,
		MadeBy:   check.Scan,
		Message:  "{twin} has {identity} too, so their owner {owner} cannot tell them apart and may delete either",
		Remedy:   "remove or re-key one",
		Finds: check.In(func(c child) []check.Fault {
			details := check.Details{"twin": text.Plain(c.twin), "identity": c.identity, "owner": c.owner}
			return check.If(c.twin != "", check.Fault{Path: c.path, Details: details})
		}),
	}
}
