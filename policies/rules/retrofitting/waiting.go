package retrofitting

import (
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/internal/text"
	"github.com/statute-dev/statute/retrofit"
)

// Waiting finds an object that kstatus would call ready, if the retrofit did not keep status.observedGeneration behind.
func Waiting() check.Check {
	return check.Check{
		Name:     "retrofit/waiting",
		Summary:  "The retrofit has held an object back for too long.",
		Severity: check.Warning,
		MadeBy:   check.Scan,
		Message:  "readers wait for this object only because of the retrofit: {reason}",
		Remedy:   "check the controller, write a dialect that reads its status, or run `statute retrofit --undo` if it never reports",
		Finds: check.In(func(w write) []check.Fault {
			bare := retrofit.Bare(w.Object)
			reading := w.Reader.Read(bare).Lenient()
			held := health.Kstatus(bare).Status == kstatus.CurrentStatus && health.Kstatus(w.Object).Status != kstatus.CurrentStatus
			if !held || reading.State != health.Silent && !reading.State.IsUnfinished() || w.missedStamp() {
				return nil
			}
			details := check.Details{"reason": text.Show(reading.Message)}
			return []check.Fault{{Path: status.TopPath, Details: details, Pending: "held"}}
		}),
	}
}
