package dependson

import (
	"strings"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/text"
)

// Missing finds a dependency that does not exist. At admission that is normal, so only commands report it.
func Missing() check.Check {
	return check.Check{
		Name:     "depends-on/missing",
		Summary:  "A dependency does not exist. In files, or without the rule, this is a hint.",
		Severity: check.Warning,
		MadeBy:   check.Lint | check.Scan,
		Message:  "{path} names {dependency}, which was not found",
		Remedy:   "create it, or remove that entry",
		Finds: check.In(func(l links) (faults []check.Fault) {
			for _, key := range l.Missing {
				faults = append(faults, check.Fault{
					Path:    string(l.options.Path),
					Details: check.Details{"dependency": l.localName(key)},
					Private: check.Details{"dependency": text.Show(strings.TrimPrefix(key.String(), "/"))},
					Hint:    l.Unsure,
				})
			}
			return faults
		}),
	}
}
