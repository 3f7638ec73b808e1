package installation

import "github.com/statute-dev/statute/internal/check"

// Untested keeps a command from calling sound what it has not tested.
func Untested() check.Check {
	return check.Check{
		Name:     "install/untested",
		Summary:  "The caller may not test a part of the install, or the server is too old to answer.",
		Severity: check.Hint,
		MadeBy:   check.Scan | check.Doctor,
		Message:  "{reason}",
		Remedy:   "run `statute doctor` as an administrator, in the server's version",
		Finds: check.In(func(o Observed) (faults []check.Fault) {
			for _, reason := range o.Untested {
				faults = append(faults, because(reason))
			}
			return faults
		}),
	}
}
