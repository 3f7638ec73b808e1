package wait

import (
	"crypto/sha256"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/cmd/statute/internal/cluster"
	"github.com/statute-dev/statute/cmd/statute/internal/kind"
	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/jsonmap"
)

// object is what is kept of one. Its methods, and those of Waiter that take one, need the lock.
type object struct {
	group *group
	key   types.NamespacedName
	uid   types.UID
	last  kind.Verdict

	generation int64
	// inherited stands for the status that the generation was first seen with, and changed is when that was.
	inherited [sha256.Size]byte
	changed   time.Time
	// doubted is the verdict that waits for the end of the grace.
	doubted *kind.Verdict
}

func (o *object) event() kind.Event { return o.group.kind.Event(o.key, o.last) }

func (w *Waiter) see(o *object, stored *unstructured.Unstructured) {
	if stored.GetUID() != o.uid {
		w.fail(o, cluster.ErrDeleted)
		return
	}
	result := o.group.kind.Read(stored)
	v := w.evaluate(result)
	if result.State == health.Unclear && !o.group.isExplained {
		o.group.isExplained = true
		w.Unclear(kind.Target{Kind: o.group.kind, Object: stored})
	}

	o.doubted = nil
	isInherited := kind.MayBeOld(result) && w.isInherited(o, stored)
	if isInherited && v.State != kind.Waiting && w.isInGrace(o) {
		o.doubted = new(v)
		v = kind.Verdict{State: kind.Waiting, Message: "its status may be from before the last change of spec"}
	}
	w.tell(o, v)
}

func (w *Waiter) evaluate(result health.Result) kind.Verdict {
	switch {
	case result.State == health.Failing && w.FailFast:
		return kind.Verdict{State: kind.Failed, Message: result.Message}
	case result.State == health.Unclear && w.AllowUnclear:
		return kind.Verdict{State: kind.Ready, Message: result.Message, Caveat: "its status is unclear, and passes only by --allow-unclear"}
	}
	return kind.Evaluate(result)
}

// isInherited is false once something shows that status was written after spec.
func (w *Waiter) isInherited(o *object, stored *unstructured.Unstructured) bool {
	status := sha256.Sum256([]byte(jsonmap.Key(stored.Object["status"])))
	changed, isKnown := kind.SpecChanged(stored)
	if o.generation != stored.GetGeneration() {
		o.generation, o.inherited, o.changed = stored.GetGeneration(), status, time.Now()
		if isKnown {
			// Both times are the API server's.
			o.changed = o.changed.Add(-max(0, w.Kinds.Client.Now().Sub(changed)))
		}
	}
	isLater := isKnown && kind.WritesOf(stored).Status.After(changed)
	return o.generation != 1 && status == o.inherited && !isLater
}

// isInGrace counts from the API server's return too, since no controller can report while it is away.
func (w *Waiter) isInGrace(o *object) bool {
	client := w.Kinds.Client
	switch {
	case client.Lost() != nil:
		return true
	case !w.LastCall.IsZero() && time.Now().After(w.LastCall):
		return false
	}
	return time.Since(o.changed) < w.Grace || time.Since(client.Recovered()) < w.Grace
}

func (w *Waiter) fail(o *object, cause error) {
	o.doubted = nil
	w.tell(o, kind.Verdict{State: kind.Failed, Message: cause.Error()})
}

// tell records a verdict. A failure is final.
func (w *Waiter) tell(o *object, v kind.Verdict) {
	if v == o.last || o.last.State == kind.Failed {
		return
	}
	w.count[o.last.State]--
	w.count[v.State]++
	o.last = v
	w.Notify(o.event(), w.count[kind.Ready], len(w.objects))
}
