package wait

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/cmd/statute/internal/cluster"
)

// follow returns once ctx has ended, or the group cannot be watched.
func (w *Waiter) follow(ctx context.Context, g *group) {
	objects := slices.Collect(maps.Values(g.objects))
	err := w.watch(ctx, g, objects)
	if apierrors.IsForbidden(err) && len(objects) > 1 {
		// The caller may have rights on these objects by name.
		each, ctx := errgroup.WithContext(ctx)
		for _, o := range objects {
			each.Go(func() error { return w.watch(ctx, g, []*object{o}) })
		}
		err = each.Wait()
	}
	if err == nil {
		return
	}
	for _, o := range objects {
		w.end(o, err)
	}
}

func (w *Waiter) resourceOf(g *group) schema.GroupVersionResource {
	w.mu.Lock()
	defer w.mu.Unlock()
	return g.kind.Resource
}

func (w *Waiter) update(g *group, stored *unstructured.Unstructured) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if o := g.objects[keyOf(stored)]; o != nil {
		w.see(o, stored)
	}
}

func (w *Waiter) end(o *object, cause error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.fail(o, cause)
}

// watch goes on in another version if the first is no longer served.
func (w *Waiter) watch(ctx context.Context, g *group, objects []*object) error {
	for since := g.first; ; since = nil {
		err := w.watchVersion(ctx, g, objects, since)
		if !apierrors.IsNotFound(err) {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Second):
		}
		if err := w.rediscover(ctx, g); err != nil {
			return err
		}
	}
}

func (w *Waiter) rediscover(ctx context.Context, g *group) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.Kinds.Client.Rediscover()
	served, err := w.Kinds.Client.Discover(g.kind.Resource.GroupResource())
	if err != nil || served == nil {
		return cmp.Or(err, cluster.ErrDeleted)
	}
	moved, err := w.Kinds.Of(ctx, g.kind.Resource.GroupResource().WithVersion(served.Version))
	g.kind = cmp.Or(moved, g.kind)
	return err
}

func (w *Waiter) watchVersion(parent context.Context, g *group, objects []*object, since *unstructured.Unstructured) error {
	ctx, giveUp := context.WithCancelCause(parent)
	defer giveUp(nil)
	m := w.Kinds.Client.Mirror(w.resourceOf(g), g.namespace, giveUp)
	if len(objects) == 1 {
		m = w.Kinds.Client.Mirror(w.resourceOf(g), objects[0].key.Namespace, giveUp)
		m.Source.FieldSelector = fields.OneTermEqualSelector("metadata.name", objects[0].key.Name).String()
	}
	if len(g.objects) == 1 {
		m.Since = since
	}
	for _, o := range objects {
		m.Known = append(m.Known, o.key)
	}
	m.Set = func(stored *unstructured.Unstructured) { w.update(g, stored) }
	m.Delete = func(key types.NamespacedName) {
		if o := g.objects[key]; o != nil {
			w.end(o, cluster.ErrDeleted)
		}
	}
	m.Run(ctx)
	if parent.Err() != nil {
		return nil
	}
	return context.Cause(ctx)
}
