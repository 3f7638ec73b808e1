// Package mirror follows a resource without caching it. An informer holds a
// whole list in memory before it can trim the items; this holds one page.
package mirror

import (
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
)

// Client is a typed or dynamic client whose lists have the type L.
type Client[L runtime.Object] interface {
	List(context.Context, metav1.ListOptions) (L, error)
	Watch(context.Context, metav1.ListOptions) (watch.Interface, error)
}

// Mirror reports the objects of type T, from one goroutine.
type Mirror[T metav1.Object] struct {
	// Options selects objects and sets the page size.
	Options metav1.ListOptions
	Set     func(T)
	Delete  func(types.NamespacedName)
	// Listed is called after each complete list with nil, and after each failure with its cause.
	Listed func(error)

	known map[types.NamespacedName]bool
}

const (
	firstDelay = 500 * time.Millisecond
	maxDelay   = 10 * time.Second
)

// Run lists and watches until ctx ends. It always lists first, because watches
// without a resourceVersion can fail on etcd 3.4.
func Run[T metav1.Object, L runtime.Object](ctx context.Context, client Client[L], m Mirror[T]) {
	for delay := firstDelay; ; delay = min(2*delay, maxDelay) {
		started := time.Now()
		version, err := m.list(func(o metav1.ListOptions) (runtime.Object, error) { return client.List(ctx, o) })
		if err == nil {
			m.Listed(nil)
			err = m.watch(ctx, version, client.Watch)
		}
		if ctx.Err() != nil {
			return
		}
		if !apierrors.IsResourceExpired(err) && !apierrors.IsGone(err) {
			m.Listed(err)
		}
		if time.Since(started) > maxDelay {
			delay = firstDelay
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(delay):
		}
	}
}

func (m *Mirror[T]) list(page func(metav1.ListOptions) (runtime.Object, error)) (string, error) {
	if m.known == nil {
		m.known = map[types.NamespacedName]bool{}
	}
	listed := map[types.NamespacedName]bool{}
	for options := m.Options; ; {
		list, err := page(options)
		if err != nil {
			return "", err
		}
		if err := meta.EachListItem(list, func(item runtime.Object) error {
			listed[m.set(item.(T))] = true
			return nil
		}); err != nil {
			return "", err
		}
		paging, err := meta.ListAccessor(list)
		if err != nil {
			return "", err
		}
		if options.Continue = paging.GetContinue(); options.Continue != "" {
			continue
		}
		for key := range m.known {
			if !listed[key] {
				m.remove(key)
			}
		}
		return paging.GetResourceVersion(), nil
	}
}

func (m *Mirror[T]) watch(ctx context.Context, version string, open cache.WatchFuncWithContext) error {
	watcher, err := watchtools.NewRetryWatcherWithContext(ctx, version, &cache.ListWatch{
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			options.FieldSelector = m.Options.FieldSelector
			return open(ctx, options)
		},
	})
	if err != nil {
		return err
	}
	defer watcher.Stop()
	for event := range watcher.ResultChan() {
		object, ok := event.Object.(T)
		switch {
		case event.Type == watch.Error || !ok:
			return apierrors.FromObject(event.Object)
		case event.Type == watch.Deleted:
			m.remove(keyOf(object))
		default:
			m.set(object)
		}
	}
	return errors.New("the watch ended")
}

func (m *Mirror[T]) set(object T) types.NamespacedName {
	key := keyOf(object)
	m.known[key] = true
	m.Set(object)
	return key
}

func (m *Mirror[T]) remove(key types.NamespacedName) {
	delete(m.known, key)
	m.Delete(key)
}

func keyOf(object metav1.Object) types.NamespacedName {
	return types.NamespacedName{Namespace: object.GetNamespace(), Name: object.GetName()}
}

// Signal wakes one waiter, however often it was raised.
type Signal chan struct{}

// NewSignal returns a lowered signal.
func NewSignal() Signal { return make(Signal, 1) }

// Raise never blocks.
func (s Signal) Raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}
