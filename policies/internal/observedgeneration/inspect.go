package observedgeneration

import (
	"fmt"
	"slices"

	"github.com/statute-dev/statute/policies/internal/rule"
)

// Inspect judges the status that an object has, whoever wrote it.
func (g generations) Inspect(c rule.Change) []rule.Finding {
	c.Old = map[string]any{"metadata": c.Object["metadata"]}
	w := g.read(c)
	if w.generation < 1 {
		return nil
	}
	var findings []rule.Finding
	if w.top > w.generation {
		findings = append(findings, w.ahead(topPath, w.top))
	}
	// Readers go by the top level, or else by the ready conditions.
	path, seen, carries := topPath, w.top, w.top >= 1
	for _, c := range w.conditions {
		if c.value > w.generation {
			findings = append(findings, w.ahead(c.path(), c.value))
		}
		carries = carries || c.value >= 1
		if w.top < 1 && c.ready && c.value >= 1 && (seen < 1 || c.value < seen) {
			path, seen = c.path(), c.value
		}
	}
	if !carries && w.top != -1 && !w.empty() {
		findings = append(findings, rule.Finding{
			Check: "observed-generation/missing", Path: g.firstSlot(), Advisory: g.erasable || w.reportsFailure(),
			Message: "status carries no generation, so nobody can tell whether it is stale; have the controller set " + g.firstSlot(),
		})
	}
	if (seen >= 1 || seen == -1) && seen < w.generation {
		f := rule.Finding{
			Check: "observed-generation/lagging", Path: path, Advisory: true, Pending: "observed " + show(seen),
			Message: fmt.Sprintf("%s is %s but metadata.generation is %s; check that the controller is running", path, show(seen), show(w.generation)),
		}
		if !w.reportsFailure() && slices.ContainsFunc(w.conditions, func(c condition) bool { return c.ready }) {
			f.Check, f.Message = "observed-generation/stale-ready", "the object reports ready while "+f.Message
		}
		findings = append(findings, f)
	}
	return findings
}
