package repair

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/internal/listing"
	"github.com/statute-dev/statute/internal/mirror"
	"github.com/statute-dev/statute/retrofit"
)

// watched is one resource. It patches on its own, so that it can delay no other. Of an object it keeps the name, and what it needs.
type watched struct {
	*Repairer
	mender Mender
	// searchEnd is the earliest end of a watch for leftovers. A default can outlive its schema by a moment.
	searchEnd time.Time
	ended     chan struct{}
	stop      func()
	retries   backoff

	mu                sync.Mutex
	pending           map[types.NamespacedName]pending
	listed, forbidden bool
}

type pending struct {
	Need
	// seen is when this generation first needed something.
	generation int64
	seen, due  time.Time
	// failures counts the patches that were refused or had no effect, and refused says which the last was.
	failures int
	refused  bool
}

func (r *Repairer) newWatch(mender Mender) *watched {
	w := &watched{Repairer: r, mender: mender, ended: make(chan struct{}), pending: map[types.NamespacedName]pending{}}
	if mender.leftovers.Past == retrofit.WasRetrofitted {
		w.searchEnd = time.Now().Add(Rest)
	}
	w.stop = sync.OnceFunc(func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		close(w.ended)
		w.pending = nil
		w.Metrics.Unstamped.DeleteLabelValues(w.name())
		w.Metrics.RepairForbidden.DeleteLabelValues(w.name())
	})
	return w
}

func (w *watched) name() string { return w.mender.Name() }

func (w *watched) run(ctx context.Context) {
	defer w.stop()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go mirror.Mirror[unstructured.Unstructured]{
		Source: listing.Source{Client: w.Lister, Resource: w.mender.Resource},
		Set:    w.set,
		Delete: func(key types.NamespacedName) { w.locked(func() { delete(w.pending, key) }) },
		Listed: w.noteList,
	}.Run(ctx)
	for !w.isFinished() {
		select {
		case <-ctx.Done():
			return
		case <-w.ended:
			return
		case now := <-time.After(time.Second):
			w.repairDue(ctx, now)
		}
	}
}

// locked does nothing once the watch has stopped.
func (w *watched) locked(change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.pending != nil {
		change()
	}
}

func (w *watched) isFinished() (finished bool) {
	w.locked(func() {
		clean := w.listed && len(w.pending) == 0 && time.Now().After(w.searchEnd)
		finished = !w.mender.IsRetrofitted() && (clean || w.forbidden)
	})
	return finished
}

func (w *watched) set(o *unstructured.Unstructured) {
	need, needs := w.mender.Need(o)
	key := need.NamespacedName
	w.locked(func() {
		if !needs {
			delete(w.pending, key)
			return
		}
		p, now := w.pending[key], time.Now()
		if p.seen.IsZero() || p.generation != o.GetGeneration() {
			p = pending{generation: o.GetGeneration(), seen: now}
		}
		// A heartbeat does not put the repair off.
		if p.Sign != need.Sign {
			p.due = now.Add(Rest)
		}
		p.Need = need
		w.pending[key] = p
	})
}

// dueAt lists the objects that have rested by then.
func (w *watched) dueAt(now time.Time) (due []pending) {
	w.locked(func() { due = slices.Collect(maps.Values(w.pending)) })
	return slices.DeleteFunc(due, func(p pending) bool {
		return p.Wait != "" || now.Before(p.due) || p.Assumes && now.Before(p.seen.Add(w.mender.AssumeAfter()))
	})
}

func (w *watched) noteList(err error) {
	w.locked(func() {
		w.listed = err == nil
		if err == nil || apierrors.IsForbidden(err) {
			w.noteRights(err)
		}
	})
}

func (w *watched) noteRights(refusal error) {
	wasForbidden := w.forbidden
	w.forbidden = refusal != nil
	switch {
	case !w.mender.IsRetrofitted():
	case refusal == nil:
		w.Metrics.RepairForbidden.DeleteLabelValues(w.name())
	case !wasForbidden:
		w.Metrics.RepairForbidden.WithLabelValues(w.name()).Set(1)
		w.Log.Info("may not repair missed writes; run `statute retrofit` on the CRD", "resource", w.name(), "error", refusal.Error())
	}
}
