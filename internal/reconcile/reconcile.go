// Package reconcile asks controllers to reconcile objects, and waits for the outcome.
package reconcile

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/internal/cluster"
	"github.com/statute-dev/statute/internal/finding"
	"github.com/statute-dev/statute/internal/sequence"
)

// maxParallel bounds the requests that are open at once, each of which holds a watch.
const maxParallel = 32

// State is how far an object has come.
type State string

// The states. Waiting is repeated when the controller's message changes.
const (
	Requested State = "requested"
	Handled   State = "handled"
	Waiting   State = "waiting"
	Ready     State = "ready"
	Failed    State = "failed"
)

// Event is one step of progress.
type Event struct {
	Resource  string `json:"resource"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
	State     State  `json:"state"`
	Message   string `json:"message,omitempty"`
}

// Subject names the object.
func (e Event) Subject() string {
	return e.Resource + " " + finding.Name(types.NamespacedName{Namespace: e.Namespace, Name: e.Name})
}

// Target is an object to reconcile.
type Target struct {
	Kind   *Kind
	Object *unstructured.Unstructured
	// Companions get the request's token too.
	Companions []string
}

// Requester makes requests.
type Requester struct {
	Client           *cluster.Client
	NoWait           bool
	WithDependencies bool
	// Notify is called from one goroutine at a time.
	Notify func(Event)

	mu sync.Mutex
}

// Run returns the failures. One holds back only the objects that depend on it.
func (r *Requester) Run(ctx context.Context, targets []Target) error {
	needs := make(sequence.Needs, len(targets))
	if r.WithDependencies {
		var err error
		if targets, needs, err = r.closure(ctx, targets); err != nil {
			return err
		}
	}
	failures, done := make([]error, len(targets)), make([]chan struct{}, len(targets))
	for i := range done {
		done[i] = make(chan struct{})
	}
	slots := make(chan struct{}, maxParallel)
	one := func(i int) error {
		if setting := cluster.Suspended(targets[i].Object); setting != "" {
			return fmt.Errorf("it is suspended by %s, so its controller would not act; resume it first", setting)
		}
		for _, need := range needs[i] {
			if <-done[need]; failures[need] != nil {
				return fmt.Errorf("not requested, because its dependency %s is not ready", targets[need].Object.GetName())
			}
		}
		slots <- struct{}{}
		defer func() { <-slots }()
		return r.reconcile(ctx, targets[i])
	}
	var wg sync.WaitGroup
	for i, t := range targets {
		wg.Go(func() {
			defer close(done[i])
			if err := one(i); err != nil {
				failures[i] = fmt.Errorf("%s: %w", t.event(Failed, "").Subject(), err)
				r.notify(t, Failed, err.Error())
			}
		})
	}
	wg.Wait()
	return errors.Join(failures...)
}

func (t Target) event(state State, message string) Event {
	return Event{t.Kind.Resource.GroupResource().String(), t.Object.GetNamespace(), t.Object.GetName(), state, message}
}

func (r *Requester) notify(t Target, state State, message string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.Notify(t.event(state, message))
}
