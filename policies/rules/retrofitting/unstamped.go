package retrofitting

import (
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/status"
)

// Unstamped finds a status.observedGeneration that an outage has left behind.
func Unstamped() check.Check {
	return check.Check{
		Name:     "retrofit/unstamped",
		Summary:  "An object missed its stamp, so readers wait for nothing.",
		Severity: check.Warning,
		MadeBy:   check.Scan,
		Message:  "{path} missed a stamp, so readers are misled",
		Remedy:   "check that the server is running, and run `statute retrofit` on its CRD",
		Finds: check.In(func(w write) []check.Fault {
			return check.If(w.missedStamp(), check.Fault{Path: status.TopPath})
		}),
	}
}

// missedStamp is false while the controller is about to write.
func (w write) missedStamp() bool {
	return w.Missed(w.Object) != nil && !w.IsStale(w.Object)
}
