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
func (s Mutator) Missed(object map[string]any) []jsonmap.Assignment {
	return s.Mutate(emptyPatch(object, status.ServerManager))
}

// Preview returns a stored object as readers would see it after that patch.
func (s Mutator) Preview(object map[string]any) map[string]any {
	if object["status"] == nil && s.Version.Initial != nil {
		object = without(object)
		object["status"] = runtime.DeepCopyJSON(s.Version.Initial)
	}
	if !Mutates(s.Version) {
		return object
	}
	return jsonmap.With(object, s.Mutate(emptyPatch(object, "")))
}

// IsStale reports whether the controller has yet to report on a stored object's generation.
func (s Mutator) IsStale(object map[string]any) bool {
	if !s.Assumes {
		object = Bare(object)
	}
	return s.Reader.Read(object).State == health.Stale
}

// AwaitsAssumption is true for a stored object that would be ready, and whose controller may have skipped a write that changes nothing.
func (s Mutator) AwaitsAssumption(object map[string]any) bool {
	if !s.Assumes {
		return false
	}
	w := s.newStatusWrite(emptyPatch(object, status.AssumeManager))
	result := w.read(nil)
	return result.State == health.Ready && !result.HasGeneration && w.given != w.generation && w.mutated()[observedField] == w.generation
}

// Bare returns a stored object without Statute's condition, and without a status.observedGeneration that no client has written.
func Bare(object map[string]any) map[string]any {
	if object["status"] == nil {
		return object
	}
	fields := withoutInjected(object, summary.Retrofit{})
	if !hasClientsObserved(object) {
		delete(fields, observedField)
	}
	bare := without(object)
	bare["status"] = fields
	return bare
}
