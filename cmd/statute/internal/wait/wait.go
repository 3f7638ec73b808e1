// Package wait waits until objects are ready for their current generation.
package wait

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/cmd/statute/internal/kind"
)

// Waiter follows objects, and keeps little more than their names. It needs no server.
type Waiter struct {
	Kinds *kind.Finder
	// FailFast makes a failure that may be retried end the wait too, and AllowUnclear passes a status that no dialect reads.
	FailFast, AllowUnclear bool
	// Grace is how long after a change of spec a status that gives no generation is in doubt.
	Grace time.Duration
	// LastCall, if it is set, ends each grace, so that none causes a timeout.
	LastCall time.Time
	// Everywhere has one watch serve all namespaces.
	Everywhere bool
	// Notify is called from one goroutine at a time, with how many objects are ready by then, and how many there are.
	Notify func(e kind.Event, ready, all int)
	// Unclear is called like that for the first such object of each group.
	Unclear func(kind.Target)

	mu      sync.Mutex
	objects []*object
	groups  map[groupKey]*group
	count   map[kind.State]int
}

type groupKey struct {
	resource  schema.GroupResource
	namespace string
}

// group is the objects that share a watch.
type group struct {
	kind      *kind.Kind
	namespace string
	objects   map[types.NamespacedName]*object
	// first lets a watch by name do without a list.
	first                  *unstructured.Unstructured
	isWatched, isExplained bool
}

// Add evaluates an object as it was found. Call it for each before Run.
func (w *Waiter) Add(t kind.Target) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.groups == nil {
		w.groups, w.count = map[groupKey]*group{}, map[kind.State]int{}
	}
	key := groupKey{t.Kind.Resource.GroupResource(), t.Object.GetNamespace()}
	if w.Everywhere {
		key.namespace = ""
	}
	g := cmp.Or(w.groups[key], &group{kind: t.Kind, namespace: key.namespace, objects: map[types.NamespacedName]*object{}, first: t.Object})
	w.groups[key] = g
	if g.objects[keyOf(t.Object)] != nil {
		return
	}
	o := &object{group: g, key: keyOf(t.Object), uid: t.Object.GetUID()}
	w.objects = append(w.objects, o)
	g.objects[o.key] = o
	w.see(o, t.Object)
}

func keyOf(o metav1.Object) types.NamespacedName {
	return types.NamespacedName{Namespace: o.GetNamespace(), Name: o.GetName()}
}

// Run ends once all objects are ready at one moment. It returns the first
// failure, or else, when ctx ends, what each object that is not ready waits for.
func (w *Waiter) Run(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	if w.advance(ctx) == kind.Ready {
		return nil
	}
	for ctx.Err() == nil {
		switch w.advance(ctx) {
		case kind.Failed:
			return w.failures()
		case kind.Ready:
			// An object may have changed that is not watched, or whose watch is broken.
			if w.readAgain(ctx) == nil && w.advance(ctx) == kind.Ready {
				return nil
			}
			time.Sleep(10 * tick)
		default:
			time.Sleep(tick)
		}
	}
	return w.timeouts(context.Cause(ctx))
}

const tick = 20 * time.Millisecond

// advance ends the graces that are over, starts the watches that are needed, and sums up.
func (w *Waiter) advance(ctx context.Context) kind.State {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.count[kind.Failed] > 0 {
		return kind.Failed
	}
	for _, o := range w.objects {
		if o.doubted != nil && !w.isInGrace(o) {
			w.tell(o, *o.doubted)
			o.doubted = nil
		}
		if o.last.State == kind.Waiting && !o.group.isWatched {
			o.group.isWatched = true
			go w.follow(ctx, o.group)
		}
	}
	if w.count[kind.Ready] == len(w.objects) {
		return kind.Ready
	}
	return kind.Waiting
}

func (w *Waiter) failures() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	var failures []error
	for _, o := range w.objects {
		if o.last.State == kind.Failed {
			failures = append(failures, fmt.Errorf("%s: %s", o.event().Subject(), o.last.Message))
		}
	}
	return errors.Join(failures...)
}

func (w *Waiter) timeouts(timeout error) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	var failures []error
	for _, o := range w.objects {
		if o.last.State != kind.Ready {
			failures = append(failures, fmt.Errorf("%s: %w: %s", o.event().Subject(), timeout, o.last.Message))
		}
	}
	if lost := w.Kinds.Client.Lost(); lost != nil {
		failures = append(failures, fmt.Errorf("%w, and the connection to the API server is lost: %w", timeout, lost))
	}
	return cmp.Or(errors.Join(failures...), fmt.Errorf("%w: the API server has not confirmed that all objects are still ready", timeout))
}
