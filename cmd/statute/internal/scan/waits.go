package scan

import (
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/cmd/statute/internal/kind"
	"github.com/statute-dev/statute/internal/check"
)

// waits holds when each pending state was first seen, for this scan and the one before.
// All its times are the API server's.
type waits struct{ current, previous map[wait]time.Time }

type wait struct {
	object        types.UID
	path, pending string
}

// turn forgets what the last scan did not see again.
func (w *waits) turn() { w.previous, w.current = w.current, map[wait]time.Time{} }

// age returns for how long a state has held at least, and whether the object itself shows that.
func (w *waits) age(o *unstructured.Unstructured, remark check.Finding, now time.Time) (time.Duration, bool) {
	key := wait{o.GetUID(), remark.Path, remark.Pending}
	since, seen := w.previous[key]
	if !seen {
		since = now
	}
	began := latestStart(o, strings.HasPrefix(remark.Path, "status"))
	if !began.IsZero() && began.Before(since) {
		since = began
	}
	w.current[key] = since
	return max(0, now.Sub(since)), !began.IsZero()
}

// latestStart is when a wait for a generation, or else for a request, began at the latest. It is zero if the object does not say.
func latestStart(o *unstructured.Unstructured, forGeneration bool) time.Time {
	writes := kind.WritesOf(o)
	written, specified, reported := writes.Other, writes.Spec, writes.Status
	// Deletion raises the generation too.
	if deleted := o.GetDeletionTimestamp(); deleted != nil {
		specified = later(specified, deleted.Time)
	}
	observed, hasObserved, _ := unstructured.NestedInt64(o.Object, "status", "observedGeneration")
	switch {
	case !forGeneration || o.GetGeneration() == 1 || hasObserved && observed < 1:
		return later(written, specified)
	case specified.After(reported):
		return specified
	}
	// A write that only removes a field raises the generation, and leaves no time.
	return time.Time{}
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
