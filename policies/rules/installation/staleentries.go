package installation

import (
	"strings"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/text"
)

// StaleEntries finds webhook entries that were made for another config, or for other CRDs.
func StaleEntries() check.Check {
	return check.Check{
		Name:     "install/stale-entries",
		Summary:  "The webhook entries are not those that the config and the CRDs call for.",
		Severity: check.Warning,
		MadeBy:   check.Scan | check.Doctor,
		Message:  "the webhook entries are not those that the config and the CRDs call for, so some writes may not be judged",
		Remedy:   "{remedy}",
		Finds: check.In(func(o Observed) []check.Fault {
			remedy := "let a rollout finish, or else read the leader's log"
			if o.Static {
				remedy = "run `statute render --apply` again, in the server's version"
			}
			if o.Uncovered != nil {
				remedy = "no webhook covers " + text.Cut(strings.Join(o.Uncovered, ", ")) + ", which the fence may have refused; " + remedy
			}
			return check.If(o.StaleEntries, check.Fault{Details: check.Details{"remedy": remedy}})
		}),
	}
}
