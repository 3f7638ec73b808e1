package scan

import (
	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/internal/text"
	"github.com/statute-dev/statute/retrofit"
)

// checkRetrofit evaluates the status.observedGeneration of a stored object, in any namespace.
func checkRetrofit(stamper retrofit.Stamper, object map[string]any) []check.Finding {
	if !retrofit.Mutates(stamper.Version) {
		return nil
	}
	// A stale object is about to be written by its controller.
	if stamper.Missed(object) != nil && !stamper.IsStale(object) {
		return []check.Finding{check.New("retrofit/unstamped", status.TopPath,
			"%s missed a stamp, so readers are misled; check that the server is running, and run `statute retrofit` on its CRD", status.TopPath)}
	}
	bare := retrofit.Bare(object)
	reading := stamper.Reader.Read(bare).Lenient()
	isHeld := health.PassesKstatus(bare) && !health.PassesKstatus(object)
	if !isHeld || reading.State != health.Silent && !reading.State.IsUnfinished() {
		return nil
	}
	f := check.New("retrofit/waiting", status.TopPath, "readers wait for this object only because of the retrofit: %s; "+
		"check the controller, write a dialect that reads its status, or run `statute retrofit --undo` if it never reports", text.Show(reading.Message))
	f.Pending = "held"
	return []check.Finding{f}
}
