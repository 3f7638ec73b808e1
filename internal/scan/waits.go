package scan

import (
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/statute-dev/statute/internal/cluster"
	"github.com/statute-dev/statute/policies"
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

// due reports whether a remark counts yet, and adds for how long it has held.
func (w *waits) due(o *unstructured.Unstructured, remark policies.Remark, now time.Time, threshold time.Duration) (policies.Remark, bool) {
	if remark.Pending == "" {
		return remark, true
	}
	if cluster.Suspended(o) != "" {
		return remark, false
	}
	key := wait{o.GetUID(), remark.Path, remark.Pending}
	since, seen := w.previous[key]
	if !seen {
		since = now
	}
	if changed := lastChange(o); !changed.IsZero() && changed.Before(since) {
		since = changed
	}
	w.current[key] = since
	age := max(0, now.Sub(since))
	remark.Message += " (for at least " + duration.HumanDuration(age) + ")"
	return remark, age >= threshold
}

// lastChange is when anything but status was last written, or zero if the object does not say.
// The wait began then or earlier.
func lastChange(o *unstructured.Unstructured) time.Time {
	var last time.Time
	for _, entry := range o.GetManagedFields() {
		if entry.Subresource != "status" && entry.Time != nil && entry.Time.After(last) {
			last = entry.Time.Time
		}
	}
	// Deletion raises the generation too.
	if deleted := o.GetDeletionTimestamp(); deleted != nil && deleted.After(last) {
		last = deleted.Time
	}
	return last
}
