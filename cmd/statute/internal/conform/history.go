package conform

import (
	"iter"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/jsonmap"
)

// stage is what was being done to the object.
type stage uint8

const (
	// converging follows the creation and the update.
	converging stage = iota
	requesting
	idling
)

// step is one version of the object, as a careful reader sees it.
type step struct {
	*unstructured.Unstructured
	health.Result
	stage stage
	// inherited is the status that the generation began with, and hasSpoken is true once status has differed from that.
	inherited any
	hasSpoken bool
}

// isReported is true once the controller has spoken about this generation.
func (s step) isReported() bool {
	return s.State != health.Silent && s.State != health.Stale && (s.HasGeneration || s.hasSpoken || s.Regardless)
}

func (s step) isReady() bool { return s.isReported() && s.State == health.Ready }

// history has the versions of the object, in order.
type history []step

// maxSteps bounds what is kept of a controller that loops. Past it, each version takes the place of the last.
const maxSteps = 2000

func (h history) with(o *unstructured.Unstructured, result health.Result, during stage) history {
	next := step{Unstructured: o, Result: result, stage: during, inherited: o.Object["status"]}
	if last := h.last(); last.GetGeneration() == o.GetGeneration() {
		next.inherited = last.inherited
		next.hasSpoken = last.hasSpoken || !jsonmap.Equal(o.Object["status"], last.inherited)
	}
	return append(h[:min(len(h), maxSteps)], next)
}

// last is at generation 0 before the first version has arrived.
func (h history) last() step {
	if len(h) == 0 {
		return step{Unstructured: &unstructured.Unstructured{}}
	}
	return h[len(h)-1]
}

// generations yields the steps of each.
func (h history) generations() iter.Seq[history] {
	return func(yield func(history) bool) {
		for rest := h; len(rest) > 0; {
			end := slices.IndexFunc(rest, func(s step) bool { return s.GetGeneration() != rest[0].GetGeneration() })
			if end < 0 {
				end = len(rest)
			}
			if !yield(rest[:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}
