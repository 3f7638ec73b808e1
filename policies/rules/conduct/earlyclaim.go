package conduct

import "github.com/statute-dev/statute/internal/check"

// EarlyClaim finds a controller that takes back Ready for one generation. After a request, it may rightly report work again.
func EarlyClaim() check.Check {
	return check.Check{
		Name:     "conform/early-claim",
		Summary:  "The controller reported a generation as ready, and then as not ready.",
		Severity: check.Warning,
		MadeBy:   check.Conform,
		Message:  "generation {generation} was reported as ready, and then as {state}",
		Remedy:   "report a new generation together with a Ready that is not True, and set it True once the work is done",
		Finds: check.In(func(h History) (faults []check.Fault) {
			for moments := range h.generations() {
				claimed := false
				for _, m := range moments {
					if claimed && !m.isReady() && m.Stage == Converging {
						faults = append(faults, check.Fault{Path: "status.conditions", Details: m.details()})
						break
					}
					claimed = claimed || m.isReady()
				}
			}
			return faults
		}),
	}
}
