package retrofitting

import (
	"slices"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/summary"
)

// Rewrite is a write of a CRD, with the shapes of its versions.
type Rewrite struct {
	Stored, Written []summary.Version
	// Undoing is true if `statute retrofit --undo` is at work.
	Undoing bool
}

// Undone warns when a CRD loses the retrofit. The API server prunes a field that was added, and keeps the 0 in the author's own.
func Undone() check.Check {
	return check.Check{
		Name:     "retrofit/undone",
		Summary:  "A CRD loses the retrofit while its objects may still hold the placeholder.",
		Severity: check.Warning,
		MadeBy:   check.Webhook,
		Message:  "the retrofit is taken out, but stored objects may keep its observedGeneration of 0, on which readers wait until that is repaired",
		Remedy:   "run `statute retrofit --undo` on this CRD",
		Finds: check.In(func(w Rewrite) []check.Fault {
			had := slices.ContainsFunc(w.Stored, func(v summary.Version) bool { return v.Retrofit.Added.Placeholder })
			strands := slices.ContainsFunc(w.Written, func(v summary.Version) bool { return v.Storage && v.OwnsTop() && !v.TopDefaultsTo(0) })
			return check.If(had && strands && !w.Undoing, check.Fault{Path: "spec.versions"})
		}),
	}
}
