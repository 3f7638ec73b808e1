package spectrigger

import "github.com/statute-dev/statute/internal/check"

const (
	vendorMessage = "a trigger that the operator supports, and a restore replays it"
	vendorRemedy  = "it is denied only if listed in specTrigger.fields"
)

// Vendor notes a field such as spec.restartAt, which its operator supports and admission lets pass.
func Vendor() check.Check {
	return check.Check{
		Name:     "spec-trigger/vendor",
		Summary:  "A trigger that the operator supports is set.",
		Severity: check.Hint,
		MadeBy:   check.Lint | check.Scan,
		Message:  "{path} is " + vendorMessage,
		Remedy:   vendorRemedy,
		Finds: check.In(func(w write) (faults []check.Fault) {
			for _, path := range w.options.Supported() {
				faults = append(faults, check.If(w.sets(path), check.Fault{Path: path})...)
			}
			return faults
		}),
	}
}
