package governance

import "github.com/statute-dev/statute/internal/check"

// Refusal is why a resource's objects could not be listed.
type Refusal struct{ Cause error }

// Unreadable keeps a scan from calling clean what it has not seen.
func Unreadable() check.Check {
	return check.Check{
		Name:     "scan/unreadable",
		Summary:  "A resource could not be listed, so its objects were not judged.",
		Severity: check.Warning,
		MadeBy:   check.Scan,
		Message:  "its objects were not judged: {cause}",
		Remedy:   "in the chart, a group that the scan may not list belongs in scan.readGroups",
		Finds: check.In(func(r Refusal) []check.Fault {
			return []check.Fault{{Details: check.Details{"cause": r.Cause.Error()}}}
		}),
	}
}
