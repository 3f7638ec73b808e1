// Package conform takes one object through its life under a running controller, and grades what that does.
package conform

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/statute-dev/statute/cmd/statute/internal/cluster"
	"github.com/statute-dev/statute/cmd/statute/internal/kind"
	"github.com/statute-dev/statute/cmd/statute/internal/reconcile"
	"github.com/statute-dev/statute/internal/check"
)

// longestLinger is how long a ready object is watched before the next step, so that a claim that was too early shows.
const longestLinger = 3 * time.Second

// Options configures Run.
type Options struct {
	Client *cluster.Client
	Target kind.Target
	// Update is a JSON merge patch.
	Update []byte
	// Timeout bounds each wait, and Idle is how long the object is watched at the end.
	Timeout, Idle time.Duration
	// Timeline is told of each thing that is done, and of each version of the object.
	Timeline func(Moment)
	// Notice is told of what could not be graded or cleaned up.
	Notice func(string)
}

type run struct {
	Options
	client dynamic.ResourceInterface
	*recording
	// unhandled says how a request was left, if it was not acknowledged.
	unhandled string
}

// Run creates the object, which must not exist, and deletes it again, also if ctx ends.
func Run(ctx context.Context, o Options) ([]check.Finding, error) {
	r := &run{Options: o, client: o.Target.Client(o.Client)}
	// An interrupt during the creation would leave an object of which nothing is known.
	creating, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpTime)
	defer cancel()
	created, err := r.client.Create(creating, o.Target.Object, metav1.CreateOptions{FieldManager: manager, FieldValidation: metav1.FieldValidationStrict})
	if apierrors.IsAlreadyExists(err) {
		return nil, fmt.Errorf("%s exists, and conform deletes what it grades; give the sample another name", o.Target)
	} else if err != nil {
		return nil, err
	}
	r.Target.Object = created
	defer r.delete(ctx)
	r.recording = record(ctx, r.Client, r.Target, o.Timeline)
	err = r.exercise(ctx)
	seen := r.stop()
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return grade(o.Target.Kind.CRD, seen, r.unhandled), nil
}

const manager = "statute-conform"

// exercise ends early if the object is not ready in time, which the trial shows.
func (r *run) exercise(ctx context.Context) error {
	if ready, err := r.converge(ctx, r.Target.Object.GetGeneration()); !ready {
		return err
	}
	before := r.latest().GetGeneration()
	r.begin(converging, "applying the update")
	updated, err := r.client.Patch(ctx, r.Target.Object.GetName(), types.MergePatchType, r.Update,
		metav1.PatchOptions{FieldManager: manager, FieldValidation: metav1.FieldValidationStrict})
	if err != nil {
		return fmt.Errorf("--update: %w", err)
	}
	if updated.GetGeneration() == before {
		return errors.New("--update does not change spec, so there is no new generation to grade")
	}
	if ready, err := r.converge(ctx, updated.GetGeneration()); !ready {
		return err
	}
	if ready, err := r.request(ctx); !ready {
		return err
	}
	r.begin(idling, "watching for "+r.Idle.String())
	if err := r.pause(ctx, r.Idle); err != nil {
		return err
	}
	// A controller that is in the middle of a pass of its own has not failed to become ready.
	_, err = r.awaitReady(ctx, 0, r.Timeout)
	return err
}

func (r *run) converge(ctx context.Context, generation int64) (bool, error) {
	if ready, err := r.awaitReady(ctx, generation, r.Timeout); !ready {
		return false, err
	}
	if err := r.pause(ctx, min(r.Idle/2, longestLinger)); err != nil {
		return false, err
	}
	return r.awaitReady(ctx, generation, r.Timeout)
}

func (r *run) request(ctx context.Context) (ready bool, err error) {
	if err := cmp.Or(reconcile.CanRequest(r.Target.Kind), reconcile.CanWait(r.Target.Kind)); err != nil {
		r.Notice("No reconcile is requested, since this kind has no way to acknowledge one.")
		// That is not the controller's doing.
		return true, nil
	}
	r.begin(requesting, "requesting a reconcile")
	waiting, cancel := context.WithTimeoutCause(ctx, r.Timeout, fmt.Errorf("after %s", r.Timeout))
	defer cancel()
	err = reconcile.Acknowledged(waiting, r.Client, r.Target)
	switch {
	case err != nil && (waiting.Err() == nil || ctx.Err() != nil):
		return false, err
	case err != nil:
		r.unhandled, _, _ = strings.Cut(err.Error(), ";")
	}
	return r.converge(ctx, 0)
}

// cleanUpTime bounds a call that an interrupt must not cut short.
const cleanUpTime = 15 * time.Second

// delete takes only the object that was created, and waits for its finalizers unless ctx has ended.
func (r *run) delete(ctx context.Context) {
	deleting, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpTime)
	defer cancel()
	o := r.Target.Object
	err := r.client.Delete(deleting, o.GetName(), metav1.DeleteOptions{Preconditions: metav1.NewUIDPreconditions(string(o.GetUID()))})
	if err != nil && !apierrors.IsNotFound(err) && !apierrors.IsConflict(err) {
		r.Notice(fmt.Sprintf("%s could not be deleted: %v", r.Target, err))
	}
	if err != nil || ctx.Err() != nil {
		return
	}
	waiting, cancel := context.WithTimeout(ctx, r.Timeout)
	defer cancel()
	err = r.Client.Follow(waiting, r.Target.Kind.Resource, o, func(*unstructured.Unstructured) (bool, error) { return false, nil })
	if !errors.Is(err, cluster.ErrDeleted) {
		r.Notice(fmt.Sprintf("%s is deleted, and still waits for its finalizers.", r.Target))
	}
}
