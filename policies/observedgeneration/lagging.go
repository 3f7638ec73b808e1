package observedgeneration

import (
	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/status"
)

// Lagging finds an object whose observedGeneration is behind metadata.generation.
func Lagging() check.Check {
	return check.Check{
		Name:     "observed-generation/lagging",
		Summary:  "A generation has waited too long for its controller.",
		Severity: check.Warning,
		MadeBy:   check.Scan,
		Message:  "{path} is {value} but metadata.generation is {generation}",
		Remedy:   "check that the controller is running",
		Finds: check.In(func(w write) []check.Fault {
			fault, lags := w.lag()
			return check.If(lags && !w.saysReady(), fault)
		}),
	}
}

// lag names the top level, or else the lowest of the conditions, of an object that is stale or has only a default of -1.
func (w write) lag() (check.Fault, bool) {
	path, seen := status.TopPath, w.Top
	if lowest, found := w.Lowest(func(c status.Condition) bool { return c.List.Own && c.Value >= 1 }); found && (w.Top < 1 || w.target.Reader.Top.Stamped) {
		path, seen = lowest.Path(), lowest.Value
	}
	state := w.target.Reader.Read(w.object).State
	fault := check.Fault{
		Path:    path,
		Details: check.Details{"value": status.Show(seen), "generation": status.Show(w.Generation)},
		Pending: "observed " + status.Show(seen),
	}
	return fault, (seen >= 1 || seen == -1) && seen < w.Generation && (state == health.Stale || state == health.Silent)
}

// saysReady reports whether status would be ready, if it were about the current generation.
func (w write) saysReady() bool {
	reader := w.target.Reader
	reader.SkipsGenerations = true
	return reader.Read(w.object).State == health.Ready
}
