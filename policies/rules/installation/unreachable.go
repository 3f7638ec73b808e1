package installation

import "github.com/statute-dev/statute/internal/check"

// Unreachable finds an install whose replicas the API server cannot call.
func Unreachable() check.Check {
	return check.Check{
		Name:     "install/unreachable",
		Summary:  "A dry run through the API server reaches no replica.",
		Severity: check.Warning,
		MadeBy:   check.Scan | check.Doctor,
		Message:  "a dry run through the API server reached no replica{reason}",
		Remedy:   "{remedy}",
		Finds: check.In(func(o Observed) []check.Fault {
			details := check.Details{"remedy": "check the pods, the Service, and any firewall or network policy in front of them"}
			if o.Distrust != "" {
				details["reason"] = ", because the registered CA does not verify its certificate (" + o.Distrust + ")"
				details["remedy"] = "check the certificate's Secret, or in Static mode run `statute render --apply --ca-file FILE`"
			}
			return check.If(o.Unreached, check.Fault{Details: details})
		}),
	}
}
