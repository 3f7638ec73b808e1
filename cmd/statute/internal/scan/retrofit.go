package scan

import (
	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/internal/text"
	"github.com/statute-dev/statute/retrofit"
)

// checkRetrofit evaluates the status.observedGeneration of a stored object, in any namespace.
func checkRetrofit(mutator retrofit.Mutator, object map[string]any) []check.Finding {
	if !retrofit.Mutates(mutator.Version) {
		return nil
	}
	// A stale object is about to be written by its controller.
	if mutator.Missed(object) != nil && !mutator.IsStale(object) {
		return []check.Finding{check.New("retrofit/unstamped", status.ObservedPath,
			"%s was not set by the retrofit, so readers are misled; check that the server is running, and run `statute retrofit` on its CRD", status.ObservedPath)}
	}
	bare := retrofit.Bare(object)
	result := mutator.Reader.Read(bare).Lenient()
	isHeld := health.PassesKstatus(bare) && !health.PassesKstatus(object)
	if !isHeld || result.State != health.Silent && !result.State.IsUnfinished() {
		return nil
	}
	f := check.New("retrofit/waiting", status.ObservedPath, "readers wait for this object only because of the retrofit: %s; "+
		"check the controller, write a dialect that reads its status, or run `statute retrofit --undo` if it never reports", text.Show(result.Message))
	f.Pending = "held"
	return []check.Finding{f}
}
