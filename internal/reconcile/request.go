package reconcile

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"

	"github.com/statute-dev/statute/internal/cluster"
)

// maxRequests ends a fight with something that keeps putting an old token back.
const maxRequests = 5

var errDeleted = errors.New("the object was deleted")

// request follows one object.
type request struct {
	*tokens
	client  dynamic.ResourceInterface
	notify  func(State, string)
	sent    int
	handled bool
	// awaited says what is still missing.
	awaited string
}

func (r *Requester) reconcile(ctx context.Context, t Target) error {
	q := &request{
		tokens: newTokens(t), client: r.Client.Objects.Resource(t.Kind.Resource).Namespace(t.Object.GetNamespace()),
		notify: func(state State, message string) { r.notify(t, state, message) }, awaited: "the request was not sent",
	}
	// The object may have changed while its dependencies were reconciled.
	o, err := q.client.Get(ctx, t.Object.GetName(), metav1.GetOptions{})
	if err == nil {
		o, err = q.send(ctx, o)
	}
	if err == nil && !r.NoWait {
		err = q.wait(ctx, o)
	}
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("%w: %s", context.Cause(ctx), q.awaited)
	}
	return err
}

func (q *request) send(ctx context.Context, last *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	if q.sent++; q.sent > maxRequests {
		return nil, fmt.Errorf("something else replaced the request %d times; take %s out of the manifests that are applied", maxRequests, q.Kind.RequestKey)
	}
	q.before(last)
	var patch struct {
		Metadata struct {
			UID         types.UID         `json:"uid"`
			Annotations map[string]string `json:"annotations"`
		} `json:"metadata"`
	}
	token := newToken()
	patch.Metadata.UID, patch.Metadata.Annotations = q.Object.GetUID(), map[string]string{q.Kind.RequestKey: token}
	for _, key := range q.Companions {
		patch.Metadata.Annotations[key] = token
	}
	data, err := json.Marshal(patch)
	if err != nil {
		return nil, err
	}
	o, err := q.client.Patch(ctx, q.Object.GetName(), types.MergePatchType, data, metav1.PatchOptions{FieldManager: "statute-reconcile"})
	if err != nil {
		return nil, err
	}
	// A mutating webhook may have respelled the token.
	stored, acknowledged := q.of(o)
	q.earlier[acknowledged] = true
	q.awaited = "the request has not reached " + strings.Join(q.Kind.HandledField, ".") + "; check that the controller is running"
	q.notify(Requested, stored)
	return o, nil
}

// wait sees every version from o on, unless the watch falls behind the API server's history.
func (q *request) wait(ctx context.Context, o *unstructured.Unstructured) error {
	for {
		lastVersion, err := q.follow(ctx, o)
		switch {
		case apierrors.IsResourceExpired(err) || apierrors.IsGone(err):
			o, err = q.relist(ctx)
		case lastVersion != nil:
			o, err = q.send(ctx, lastVersion)
		case err == nil:
			return nil
		}
		if err != nil {
			return err
		}
	}
}

func (q *request) selector() string {
	return fields.OneTermEqualSelector("metadata.name", q.Object.GetName()).String()
}

// relist returns the object with the list's resourceVersion, since its own may be too old to watch from.
func (q *request) relist(ctx context.Context) (*unstructured.Unstructured, error) {
	list, err := q.client.List(ctx, metav1.ListOptions{FieldSelector: q.selector()})
	if err != nil {
		return nil, err
	}
	if len(list.Items) == 0 {
		return nil, errDeleted
	}
	list.Items[0].SetResourceVersion(list.GetResourceVersion())
	return &list.Items[0], nil
}

// follow returns the version in which the request was lost, or else the outcome.
func (q *request) follow(ctx context.Context, o *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	watcher, err := watchtools.NewRetryWatcherWithContext(ctx, o.GetResourceVersion(), &cache.ListWatch{
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			options.FieldSelector = q.selector()
			return q.client.Watch(ctx, options)
		},
	})
	if err != nil {
		return nil, err
	}
	defer watcher.Stop()
	for {
		if !q.handled {
			switch q.after(o) {
			case lost:
				return o, nil
			case handled:
				q.handled = true
				q.notify(Handled, "")
			case pending:
			}
		}
		if ready, err := q.judge(o); ready || err != nil {
			return nil, err
		}
		event, open := <-watcher.ResultChan()
		next, isObject := event.Object.(*unstructured.Unstructured)
		switch {
		case !open:
			return nil, errors.New("the watch ended")
		case event.Type == watch.Error || !isObject:
			return nil, apierrors.FromObject(event.Object)
		case event.Type == watch.Deleted:
			return nil, errDeleted
		}
		o = next
	}
}

func (q *request) judge(o *unstructured.Unstructured) (bool, error) {
	if o.GetUID() != q.Object.GetUID() || o.GetDeletionTimestamp() != nil {
		return false, errDeleted
	}
	if q.handled {
		state, message := readiness(o)
		if state == Failed {
			return false, errors.New(message)
		}
		if state == Ready || message != q.awaited {
			q.notify(state, message)
		}
		if q.awaited = message; state == Ready {
			return true, nil
		}
	}
	if setting := cluster.Suspended(o); setting != "" {
		return false, fmt.Errorf("it was suspended by %s", setting)
	}
	return false, nil
}
