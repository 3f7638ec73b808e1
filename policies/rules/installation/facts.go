// Package installation checks whether the installed Statute is at work.
package installation

import "github.com/statute-dev/statute/internal/check"

// Observed is what a command has found out about an install.
type Observed struct {
	// Disabled and Static are the chart's registration.mode.
	Disabled, Static bool
	// Unregistered says what is wrong with each webhook configuration that is missing or empty.
	Unregistered []string
	// Unreached is true if no replica has answered a dry run. Distrust says why the API server would refuse its certificate.
	Unreached                 bool
	Distrust                  string
	StaleEntries, StaleConfig bool
	// Uncovered names the enrolled resources for which no webhook has a rule.
	Uncovered []string
	// Untested says what could not be tested, and why.
	Untested []string
}

func because(reason string) check.Fault { return check.Fault{Details: check.Details{"reason": reason}} }
