// Package reconcile asks controllers to reconcile objects, and waits for the outcome.
package reconcile

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/cmd/statute/internal/cluster"
	"github.com/statute-dev/statute/cmd/statute/internal/kind"
	"github.com/statute-dev/statute/internal/format"
	"github.com/statute-dev/statute/policies/reconcilerequest"
)

// maxParallel bounds the requests that are open at once, each of which holds a watch.
const maxParallel = 32

// Target is an object to reconcile.
type Target struct {
	kind.Target
	// Companions get the request's token too.
	Companions []string
}

// Requester makes requests.
type Requester struct {
	Client *cluster.Client
	Kinds  *kind.Finder
	// Mapper finds the resource of a source.
	Mapper meta.RESTMapper

	NoWait, WithDependencies, WithSource bool
	// Notify is called from one goroutine at a time.
	Notify func(kind.Event)

	mu sync.Mutex
}

// Run returns the failures. One holds back only the objects that need it.
func (r *Requester) Run(ctx context.Context, targets []Target) error {
	steps, err := r.plan(ctx, targets)
	if err != nil {
		return err
	}
	slots := make(chan struct{}, maxParallel)
	var wg sync.WaitGroup
	for _, s := range steps {
		wg.Go(func() {
			defer close(s.done)
			if err := r.take(ctx, s, slots); err != nil {
				s.failure = fmt.Errorf("%s: %w", s, err)
				r.notify(s.Target, kind.Verdict{State: kind.Failed, Message: err.Error()})
			}
		})
	}
	wg.Wait()
	var failures []error
	for _, s := range steps {
		failures = append(failures, s.failure)
	}
	return errors.Join(failures...)
}

func (r *Requester) take(ctx context.Context, s *step, slots chan struct{}) error {
	if s.HasNoController() {
		r.notify(s.Target, kind.Evaluate(s.Kind.Read(s.Object)))
		return nil
	}
	if cause := s.Suspension(); cause != "" {
		return fmt.Errorf("it is suspended, since %s, so its controller would not act; resume it first", cause)
	}
	for _, before := range s.after {
		<-before.step.done
		if before.needed && before.step.failure != nil {
			return fmt.Errorf("not requested, because its %s %s is not ready", before.role, before.step.Object.GetName())
		}
	}
	slots <- struct{}{}
	defer func() { <-slots }()
	q := newRequest(r.Client, s.Target, func(v kind.Verdict) { r.notify(s.Target, v) })
	until := q.isReady
	if r.NoWait {
		until = nil
	}
	err := q.run(ctx, until)
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("%w%s", err, r.blocker(ctx, s.Target.Target))
	}
	return err
}

func (r *Requester) notify(t Target, v kind.Verdict) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.Notify(t.Kind.Event(types.NamespacedName{Namespace: t.Object.GetNamespace(), Name: t.Object.GetName()}, v))
}

// CanRequest returns why a kind takes no requests, or nil.
func CanRequest(k *kind.Kind) error {
	switch {
	case !k.Custom:
		return fmt.Errorf("%s is not a custom resource, and takes no reconcile requests", k.Resource.GroupResource())
	case k.RequestKey() == "":
		return fmt.Errorf("%s: its operator has no annotation that requests a reconcile", k.Resource.GroupResource())
	}
	return nil
}

// CanWait returns why a request's outcome cannot be known, or nil.
func CanWait(k *kind.Kind) error {
	handled := k.Request.HandledPath()
	if k.Request.Acknowledgement == reconcilerequest.Removal || handled != nil && (k.Unchecked || k.Schema().CanHold(handled)) {
		return nil
	}
	field := "none is configured"
	if handled != nil {
		field = "its CRD cannot store " + handled.String()
	}
	return fmt.Errorf("%s has no acknowledgement field (%s), so there is nothing to wait for; use --no-wait, or set reconcileRequest.handledField in --config",
		k.Resource.GroupResource(), field)
}

// Companion returns the companion key whose name has a word, such as "force".
func Companion(k *kind.Kind, word string) (string, error) {
	for _, key := range format.Strings(k.Request.Companions) {
		if strings.Contains(strings.ToLower(key[strings.Index(key, "/")+1:]), word) {
			return key, nil
		}
	}
	return "", fmt.Errorf("--%s: %s has no such annotation among its reconcileRequest.companions", word, k.Resource.GroupResource())
}
