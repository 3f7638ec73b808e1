package retrofit

import (
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/internal/summary"
)

func emptyPatch(object map[string]any, manager string) check.Request {
	return check.Request{Object: object, Old: object, FieldManager: manager}
}

// Missed returns what an empty patch would change in a stored object.
func (s Stamper) Missed(object map[string]any) []jsonmap.Assignment {
	return s.Stamp(emptyPatch(object, status.ServerManager))
}

// Preview returns a stored object as readers would see it after that patch.
func (s Stamper) Preview(object map[string]any) map[string]any {
	if object["status"] == nil && s.Version.Initial != nil {
		object = without(object)
		object["status"] = runtime.DeepCopyJSON(s.Version.Initial)
	}
	if !Mutates(s.Version) {
		return object
	}
	return jsonmap.With(object, s.Stamp(emptyPatch(object, "")))
}

// IsStale reports whether the controller has yet to report on a stored object's generation.
func (s Stamper) IsStale(object map[string]any) bool {
	if !s.Assumes {
		object = Bare(object)
	}
	return s.Reader.Read(object).State == health.Stale
}

// AwaitsAssumption is true for a stored object that would be ready, and whose controller may have skipped a write that changes nothing.
func (s Stamper) AwaitsAssumption(object map[string]any) bool {
	if !s.Assumes {
		return false
	}
	w := s.newWrite(emptyPatch(object, status.AssumeManager))
	reading := w.read(nil)
	return reading.State == health.Ready && !reading.Dated && w.given != w.generation && w.stamped()[topField] == w.generation
}

// Bare returns a stored object without Statute's condition, and without a top level that no client has written.
func Bare(object map[string]any) map[string]any {
	if object["status"] == nil {
		return object
	}
	fields := withoutOwn(object, summary.Retrofit{})
	if !hasClientsTop(object) {
		delete(fields, topField)
	}
	bare := without(object)
	bare["status"] = fields
	return bare
}
