package retrofit

import (
	"github.com/statute-dev/statute/policies/internal/check"
	"github.com/statute-dev/statute/policies/internal/jsonmap"
	"github.com/statute-dev/statute/policies/internal/status"
)

// UnstampedName is for those that repair what the check finds.
const UnstampedName = "retrofit/unstamped"

// Unstamped governs the top level, which an outage can leave behind.
func Unstamped() check.Check {
	return check.Check{
		Name:    UnstampedName,
		Summary: "An object missed its stamp, so readers wait for nothing.",
		Fields:  []string{status.TopPath},
		Weight:  check.Advises,
		MadeBy:  check.Scan,
		Message: "{path} missed a stamp, so readers are misled",
		Remedy:  "run `statute retrofit` on its CRD, and add the group to the chart's rbac.repairGroups",
		Finds: check.In(func(w write) []check.Fault {
			return check.If(w.missedStamp(), check.Fault{Path: status.TopPath})
		}),
	}
}

// missedStamp is never true under stampFrom: Generation, where a repair would claim a generation that no controller has seen.
func (w write) missedStamp() bool {
	return !w.target.StampsGeneration && !jsonmap.Equal(w.stamp(), w.Status[status.Field])
}
