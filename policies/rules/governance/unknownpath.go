package governance

import (
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/summary"
)

// Listing is the paths that a policy names, with one version of a CRD.
type Listing struct {
	Paths  []fieldpath.Path
	Schema summary.Version
}

// UnknownPath notes a path in a rule's options that the API server would prune.
func UnknownPath() check.Check {
	return check.Check{
		Name:     "policy/unknown-path",
		Summary:  "The config names a path that the schema cannot hold.",
		Severity: check.Hint,
		MadeBy:   check.Lint | check.Scan,
		Message:  "the config names {path}, which this schema cannot hold, so that option does nothing here",
		Remedy:   "check its spelling",
		Finds: check.In(func(l Listing) (faults []check.Fault) {
			for _, path := range l.Paths {
				faults = append(faults, check.If(!l.Schema.CanHold(path), check.Fault{Path: path.String()})...)
			}
			return faults
		}),
	}
}
