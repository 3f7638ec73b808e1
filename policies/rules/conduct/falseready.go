package conduct

import (
	"slices"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/status"
)

// FalseReady finds a moment at which helm --wait would have returned too early.
func FalseReady() check.Check {
	return check.Check{
		Name:     "conform/false-ready",
		Summary:  "kstatus saw the object as ready while its status did not say so.",
		Severity: check.Warning,
		MadeBy:   check.Conform,
		Message:  "kstatus read generation {generation} as ready {cause}",
		Remedy:   "{fix}, or see `statute readiness`",
		Finds: check.In(func(h History) (faults []check.Fault) {
			for moments := range h.generations() {
				at := slices.IndexFunc(moments, func(m moment) bool { return m.looksReady && (!m.reported || !m.Lenient().State.Passes()) })
				if at < 0 {
					continue
				}
				details := moments[at].details()
				switch {
				case moments[at].reported:
					details["cause"] = "while its status was " + string(moments[at].State) + ": " + details["state"]
					details["fix"] = "report work and failure by a Ready condition that is not True"
				case moments[at].generation == h.moments[0].generation:
					details["cause"] = "before the controller had reported on it, since nothing in its status said otherwise"
					details["fix"] = "default status to {observedGeneration: -1}, and set that field in each status write"
				default:
					details["cause"] = "before the controller had reported on it, from the stale Ready of the generation before"
					details["fix"] = "set " + status.TopPath + " in each status write"
				}
				faults = append(faults, check.Fault{Path: status.TopPath, Details: details})
			}
			return faults
		}),
	}
}
