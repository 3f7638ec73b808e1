package reconcile

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/statute-dev/statute/cmd/statute/internal/cluster"
	"github.com/statute-dev/statute/cmd/statute/internal/kind"
	"github.com/statute-dev/statute/policies/reconcilerequest"
)

// maxRequests ends a fight with something that keeps putting an old token back.
const maxRequests = 5

// errLost means that no acknowledgement to come would prove anything.
var errLost = errors.New("the request was lost")

// request follows one object.
type request struct {
	Target
	cluster *cluster.Client
	client  dynamic.ResourceInterface
	notify  func(kind.Verdict)
	receipt receipt
	handled bool
	// awaited says what is still missing, and latest is the version that was seen last.
	awaited string
	latest  *unstructured.Unstructured
}

func newRequest(c *cluster.Client, t Target, notify func(kind.Verdict)) *request {
	return &request{Target: t, cluster: c, client: t.Client(c), notify: notify, receipt: newReceipt(t), awaited: "the request was not sent"}
}

// Acknowledged makes a request, and returns once the controller has handled it.
func Acknowledged(ctx context.Context, c *cluster.Client, t kind.Target) error {
	q := newRequest(c, Target{Target: t}, func(kind.Verdict) {})
	return q.run(ctx, func(*unstructured.Unstructured) (bool, error) { return true, nil })
}

// run makes the request. Unless until is nil, it then follows the object until that is done with a handled version.
func (q *request) run(ctx context.Context, until func(*unstructured.Unstructured) (bool, error)) (err error) {
	// The object may have changed while what goes before it was reconciled.
	q.latest, err = q.client.Get(ctx, q.Object.GetName(), metav1.GetOptions{})
	for sent := 1; err == nil; sent++ {
		if err = q.send(ctx); err != nil || until == nil {
			break
		}
		err = q.cluster.Follow(ctx, q.Kind.Resource, q.latest, func(o *unstructured.Unstructured) (bool, error) { return q.see(o, until) })
		if !errors.Is(err, errLost) {
			break
		}
		err = nil
		if sent == maxRequests {
			err = fmt.Errorf("something else replaced the request %d times; take %s out of the manifests that are applied", maxRequests, q.Kind.RequestKey())
		}
	}
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("%w: %s", context.Cause(ctx), q.awaited+q.lastWord())
	}
	return err
}

// lastWord is for an operator that acknowledges only a pass that succeeds.
func (q *request) lastWord() string {
	if q.handled || q.latest == nil {
		return ""
	}
	if v := q.Kind.EvaluateHandled(q.latest); v.State == kind.Failed {
		return "; it last reported: " + v.Message
	}
	return ""
}

func (q *request) send(ctx context.Context) error {
	q.receipt.before(q.latest)
	if q.receipt.tooSoon(q.latest, q.cluster.Now()) {
		time.Sleep(time.Second)
	}
	fixed, standing := q.Kind.Request.FixedValue, q.latest.GetAnnotations()[q.Kind.RequestKey()]
	switch {
	case fixed == "" || standing == "":
	case q.Kind.Request.Acknowledgement == reconcilerequest.Removal && standing != fixed:
		return fmt.Errorf("%s already asks for %q, which a request would replace; wait until that is handled", q.Kind.RequestKey(), standing)
	case q.Kind.Request.Acknowledgement == reconcilerequest.Change && standing == fixed:
		// The same word again would be no write.
		if err := q.annotate(ctx, nil); err != nil {
			return err
		}
	}
	if err := q.annotate(ctx, new(cmp.Or(fixed, newToken()))); err != nil {
		return err
	}
	q.receipt.sent(q.latest)
	q.awaited = "the request " + q.receipt.missing() + "; check that the controller is running"
	// A mutating webhook may have respelled the token.
	q.notify(kind.Verdict{State: kind.Requested, Message: q.latest.GetAnnotations()[q.Kind.RequestKey()]})
	return nil
}

func (q *request) annotate(ctx context.Context, value *string) error {
	var patch struct {
		Metadata struct {
			UID         types.UID          `json:"uid"`
			Annotations map[string]*string `json:"annotations"`
		} `json:"metadata"`
	}
	patch.Metadata.UID = q.Object.GetUID()
	patch.Metadata.Annotations = map[string]*string{q.Kind.RequestKey(): value}
	for _, key := range q.Companions {
		patch.Metadata.Annotations[key] = value
	}
	data, err := json.Marshal(patch)
	if err != nil {
		return err
	}
	patched, err := q.client.Patch(ctx, q.Object.GetName(), types.MergePatchType, data, metav1.PatchOptions{FieldManager: "statute-reconcile"})
	q.latest = cmp.Or(patched, q.latest)
	return err
}

func (q *request) see(o *unstructured.Unstructured, until func(*unstructured.Unstructured) (bool, error)) (bool, error) {
	q.latest = o
	if o.GetDeletionTimestamp() != nil {
		return false, cluster.ErrDeleted
	}
	// A controller that is suspended may echo the token all the same.
	if cause := (kind.Target{Kind: q.Kind, Object: o}).Suspension(); cause != "" {
		return false, fmt.Errorf("it was suspended: %s", cause)
	}
	if !q.handled {
		var err error
		if q.handled, err = q.receipt.after(o); err != nil {
			return false, err
		}
		if q.handled {
			q.notify(kind.Verdict{State: kind.Handled})
		}
	}
	if q.handled {
		return until(o)
	}
	return false, nil
}

func (q *request) isReady(o *unstructured.Unstructured) (bool, error) {
	v := q.Kind.EvaluateHandled(o)
	if v.State == kind.Failed {
		return false, errors.New(v.Message)
	}
	if v.State == kind.Ready || v.Message != q.awaited {
		q.notify(v)
	}
	q.awaited = v.Message
	return v.State == kind.Ready, nil
}
