package observedgeneration

import "github.com/statute-dev/statute/internal/check"

// StaleReady finds an object that says Ready for an earlier generation.
func StaleReady() check.Check {
	return check.Check{
		Name:     "observed-generation/stale-ready",
		Summary:  "An object has reported ready for an old generation for too long.",
		Severity: check.Warning,
		MadeBy:   check.Scan,
		Message:  "the object reports ready while {path} is {value} but metadata.generation is {generation}",
		Remedy:   "check that the controller is running",
		Finds: check.In(func(w write) []check.Fault {
			fault, lags := w.lag()
			return check.If(lags && w.saysReady(), fault)
		}),
	}
}
