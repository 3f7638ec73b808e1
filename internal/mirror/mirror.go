// Package mirror follows a resource without caching it. An informer holds a
// whole list in memory before it can trim the items; this holds one object.
package mirror

import (
	"context"
	"errors"
	"math"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
	"k8s.io/utils/clock"

	"github.com/statute-dev/statute/internal/listing"
)

// Mirror reports the objects of type T, from one goroutine.
type Mirror[T any] struct {
	Source listing.Source
	// Watch is needed only if T is not Unstructured.
	Watch  cache.WatchFuncWithContext
	Set    func(*T)
	Delete func(types.NamespacedName)
	// Listed is called after each complete list with nil, and after each failure with its cause.
	Listed func(error)
	// Since, if it is given, is the one object that the source selects. Every version after it is then reported, with no list first.
	Since *T

	// Known are objects that the caller has met before. One that is gone by the first list is reported as deleted.
	Known []types.NamespacedName

	known sets.Set[types.NamespacedName]
}

// Run lists and watches until ctx ends. It skips versions only if its watch falls behind the API server's history.
func (m Mirror[T]) Run(ctx context.Context) {
	m.known = sets.New(m.Known...)
	backoff := wait.Backoff{Duration: 500 * time.Millisecond, Factor: 2, Cap: 10 * time.Second, Steps: math.MaxInt}
	_ = backoff.DelayWithReset(clock.RealClock{}, 2*backoff.Cap).Until(ctx, true, true, func(ctx context.Context) (bool, error) {
		if err := m.follow(ctx); ctx.Err() == nil && !listing.Expired(err) {
			m.Listed(err)
		}
		m.Since = nil
		return false, nil
	})
}

// follow never watches without a resourceVersion, which can fail on etcd 3.4.
func (m Mirror[T]) follow(ctx context.Context) error {
	if m.Since != nil {
		m.set(m.Since)
		return m.watch(ctx, any(m.Since).(metav1.Object).GetResourceVersion())
	}
	version, err := m.list(ctx)
	if err != nil {
		return err
	}
	m.Listed(nil)
	return m.watch(ctx, version)
}

func (m Mirror[T]) list(ctx context.Context) (string, error) {
	listed := map[types.NamespacedName]bool{}
	version, err := listing.Each(ctx, m.Source, func(object *T) error {
		listed[m.set(object)] = true
		return nil
	})
	for key := range m.known {
		if err == nil && !listed[key] {
			m.remove(key)
		}
	}
	return version, err
}

func (m Mirror[T]) watch(ctx context.Context, version string) error {
	watcher, err := watchtools.NewRetryWatcherWithContext(ctx, version, &cache.ListWatch{
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			options.FieldSelector = m.Source.FieldSelector
			options.LabelSelector = m.Source.LabelSelector
			if m.Watch == nil {
				return m.Source.Watch(ctx, options)
			}
			return m.Watch(ctx, options)
		},
	})
	if err != nil {
		return err
	}
	defer watcher.Stop()
	for event := range watcher.ResultChan() {
		object, ok := any(event.Object).(*T)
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

func (m Mirror[T]) set(object *T) types.NamespacedName {
	key := keyOf(object)
	m.known.Insert(key)
	m.Set(object)
	return key
}

func (m Mirror[T]) remove(key types.NamespacedName) {
	delete(m.known, key)
	m.Delete(key)
}

func keyOf[T any](object *T) types.NamespacedName {
	named := any(object).(metav1.Object)
	return types.NamespacedName{Namespace: named.GetNamespace(), Name: named.GetName()}
}
