package wait

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/statute-dev/statute/cmd/statute/internal/cluster"
	"github.com/statute-dev/statute/internal/listing"
)

// readAgain evaluates each object as it is now.
func (w *Waiter) readAgain(ctx context.Context) error {
	for _, g := range w.groups {
		resource, unread := w.resourceOf(g), sets.KeySet(g.objects)
		if len(unread) > 1 {
			err := cluster.Each(ctx, w.Kinds.Client, listing.Source{Resource: resource, Namespace: g.namespace}, func(stored *unstructured.Unstructured) error {
				unread.Delete(keyOf(stored))
				w.update(g, stored)
				return nil
			})
			// The caller may have rights on these objects by name.
			if err != nil && !apierrors.IsForbidden(err) {
				return err
			}
		}
		for key := range unread {
			if err := w.get(ctx, resource, g.objects[key]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *Waiter) get(ctx context.Context, resource schema.GroupVersionResource, o *object) error {
	stored, err := w.Kinds.Client.Objects.Resource(resource).Namespace(o.key.Namespace).Get(ctx, o.key.Name, metav1.GetOptions{})
	switch {
	case err == nil:
		w.update(o.group, stored)
	case apierrors.IsNotFound(err) && !w.Kinds.Client.IsStarting():
		w.end(o, cluster.ErrDeleted)
	}
	return err
}
