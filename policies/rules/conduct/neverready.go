package conduct

import (
	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/check"
)

// NeverReady finds a generation that did not become ready.
func NeverReady() check.Check {
	return check.Check{
		Name:     "conform/never-ready",
		Summary:  "The controller did not report a generation as ready in time.",
		Severity: check.Warning,
		MadeBy:   check.Conform,
		Message:  "generation {generation} was not reported as ready in time; the last word was {state}",
		Remedy:   "check that the controller runs and that a dialect reads its status, or raise --timeout",
		Finds: check.In(func(h History) []check.Fault {
			// A trial ends with the first generation that is not ready in time.
			if len(h.moments) == 0 || h.Ready() {
				return nil
			}
			last := h.moments[len(h.moments)-1]
			details := last.details()
			if last.State == health.Ready {
				details["state"] = "the status of the generation before"
			}
			return []check.Fault{{Path: "status.conditions", Details: details}}
		}),
	}
}
