package retrofitter

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/cmd/statute/internal/finding"
	"github.com/statute-dev/statute/retrofit"
	"github.com/statute-dev/statute/retrofit/repair"
)

// refusals collects the objects that could not be patched, so that one holds back no other.
type refusals struct {
	count int
	first error
}

func (r *refusals) note(o metav1.Object, err error) {
	if err != nil && !apierrors.IsNotFound(err) {
		r.count++
		r.first = cmp.Or(r.first, fmt.Errorf("%s: %w", finding.Name(o.GetNamespace(), o.GetName()), err))
	}
}

func (r *refusals) err() error {
	if r.count == 0 {
		return nil
	}
	return fmt.Errorf("%d objects could not be patched; the first is %w", r.count, r.first)
}

// repairAll does once what the server's repair does. An object that was just written gets its rest first.
func (r *Retrofitter) repairAll(ctx context.Context, d definition, result *Result) (err error) {
	mender, mends := repair.NewMender(d.crd, retrofit.WasRetrofitted)
	if !mends {
		return nil
	}
	s := &repairing{Retrofitter: r, mender: mender, result: result, resting: map[types.UID][sha256.Size]byte{}}
	result.Objects, err = r.eachObject(ctx, mender.Resource, func(o *unstructured.Unstructured) error { return s.begin(ctx, o) })
	if err == nil && len(s.resting) > 0 {
		err = pause(ctx, s.rested)
	}
	if err == nil && len(s.resting) > 0 {
		result.Objects, err = r.eachObject(ctx, mender.Resource, func(o *unstructured.Unstructured) error { return s.resume(ctx, o) })
	}
	return cmp.Or(err, s.failed.err())
}

// repairing is the work on one resource.
type repairing struct {
	*Retrofitter
	mender repair.Mender
	result *Result
	failed refusals
	// resting has the Sign of each object that was just written, and rested is when the last of them is due.
	resting map[types.UID][sha256.Size]byte
	rested  time.Time
}

func (s *repairing) begin(ctx context.Context, o *unstructured.Unstructured) error {
	need, needs := s.mender.Need(o)
	rest := s.restLeft(o)
	switch {
	case !needs:
	case need.Wait != "":
		s.result.passOver(o, need.Wait)
	case need.Assumes:
		s.result.passOver(o, "the server assumes its generation, once the controller has had "+s.mender.AssumeAfter().String())
	case s.DryRun:
		s.result.Patched++
	case rest > 0:
		s.resting[o.GetUID()] = need.Sign
		s.rested = time.Now().Add(max(rest, time.Until(s.rested)))
	default:
		return s.stamp(ctx, o)
	}
	return nil
}

// resume does not let a heartbeat put an object off.
func (s *repairing) resume(ctx context.Context, o *unstructured.Unstructured) error {
	sign, wasResting := s.resting[o.GetUID()]
	need, needs := s.mender.Need(o)
	switch {
	case !wasResting || !needs:
	case need.Sign != sign:
		s.result.passOver(o, "its controller is at work, and the server repairs it once that has ended")
	default:
		return s.stamp(ctx, o)
	}
	return nil
}

func (s *repairing) stamp(ctx context.Context, o *unstructured.Unstructured) error {
	switch _, err := s.mend(ctx, s.mender, o); {
	case errors.Is(err, errTimedOut):
		return fmt.Errorf("the webhook has not updated %s within %s", finding.Name(o.GetNamespace(), o.GetName()), s.Timeout)
	case apierrors.IsConflict(err):
		s.result.passOver(o, "it was written meanwhile, and the server repairs it if need be")
	case err != nil:
		s.failed.note(o, err)
		s.result.passOver(o, err.Error())
	default:
		s.result.Patched++
	}
	return ctx.Err()
}

// restLeft goes by the API server's clock, whose times are cut to seconds.
func (r *Retrofitter) restLeft(o metav1.Object) time.Duration {
	written := o.GetCreationTimestamp().Time
	for _, entry := range o.GetManagedFields() {
		if entry.Time != nil && entry.Time.After(written) {
			written = entry.Time.Time
		}
	}
	return min(repair.Rest, written.Add(repair.Rest).Sub(r.Client.Now())).Round(time.Second)
}

// mend patches an object until that has taken effect, since new webhooks take a moment.
func (r *Retrofitter) mend(ctx context.Context, mender repair.Mender, o *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	err := r.until(ctx, r.Timeout, func(ctx context.Context) (_ bool, err error) {
		need, _ := mender.Need(o)
		if o, err = mender.Mend(ctx, r.Client.Objects, need, manager); errors.Is(err, repair.ErrNoEffect) {
			return false, nil
		}
		return true, err
	})
	return o, err
}
