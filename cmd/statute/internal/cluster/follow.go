package cluster

import (
	"cmp"
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/statute-dev/statute/internal/listing"
	"github.com/statute-dev/statute/internal/mirror"
)

// ErrDeleted ends the following of an object.
var ErrDeleted = errors.New("the object was deleted")

var errDone = errors.New("done")

// Follow visits an object and each later version of it, until visit is done or fails.
func (c *Client) Follow(ctx context.Context, resource schema.GroupVersionResource, o *unstructured.Unstructured, visit func(*unstructured.Unstructured) (done bool, err error)) error {
	following, stop := context.WithCancelCause(context.WithoutCancel(ctx))
	defer stop(nil)
	m := c.Mirror(resource, o.GetNamespace(), stop)
	m.Source.FieldSelector = fields.OneTermEqualSelector("metadata.name", o.GetName()).String()
	m.Since = o
	m.Delete = func(types.NamespacedName) { stop(ErrDeleted) }
	m.Set = func(next *unstructured.Unstructured) {
		if next.GetUID() != o.GetUID() {
			stop(ErrDeleted)
		}
		if following.Err() != nil {
			return
		}
		if done, err := visit(next); done || err != nil {
			stop(cmp.Or(err, errDone))
		}
	}
	running, cancel := context.WithCancel(following)
	defer context.AfterFunc(ctx, cancel)()
	defer cancel()
	m.Run(running)
	if err := cmp.Or(context.Cause(following), ctx.Err()); !errors.Is(err, errDone) {
		return err
	}
	return nil
}

// Mirror returns one that lacks its Set and Delete. It outlasts an outage, and gives up if it is refused or the version is no longer served.
func (c *Client) Mirror(resource schema.GroupVersionResource, namespace string, giveUp func(error)) mirror.Mirror[unstructured.Unstructured] {
	vet := func(err error) {
		isRefusal := apierrors.IsNotFound(err) || apierrors.IsForbidden(err) || apierrors.IsUnauthorized(err) || apierrors.IsMethodNotSupported(err)
		if isRefusal && !c.IsStarting() {
			giveUp(err)
		}
	}
	source := listing.Source{Client: c.REST, Resource: resource, Namespace: namespace}
	return mirror.Mirror[unstructured.Unstructured]{
		Source: source,
		Listed: vet,
		Watch: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			watcher, err := source.Watch(ctx, options)
			vet(err)
			return watcher, err
		},
	}
}
