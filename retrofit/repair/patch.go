package repair

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/internal/status"
)

const (
	workers = 4
	// A resource's failed patches are tried again after firstRetry, and then ever more rarely.
	firstRetry   = time.Second
	longestRetry = 20 * time.Second
)

// backoff paces the retries of one resource. Its zero value stands for one without failures.
type backoff struct {
	delay time.Duration
	next  time.Time
}

// repairDue tries each object once, and then retries as the backoff allows.
func (w *watched) repairDue(ctx context.Context, now time.Time) {
	var first errgroup.Group
	first.SetLimit(workers)
	var refused, unanswered []pending
	for _, p := range w.dueAt(now) {
		switch {
		case p.failures == 0:
			first.Go(func() error { return w.repair(ctx, p.NamespacedName) })
		case p.refused:
			refused = append(refused, p)
		default:
			unanswered = append(unanswered, p)
		}
	}
	failure := first.Wait()
	isRetryDue := !now.Before(w.retries.next)
	if isRetryDue {
		// Apart, so that objects which a policy protects do not hold back those that an outage has left.
		failure = cmp.Or(w.retry(ctx, refused), w.retry(ctx, unanswered), failure)
	}
	failing := w.countFailing()
	switch {
	case failing == 0:
		w.retries = backoff{}
	case failure != nil && isRetryDue:
		w.backOff(failure, failing, now)
	}
}

// retry goes on until a patch fails, and starts with the object that has failed least often.
func (w *watched) retry(ctx context.Context, failed []pending) error {
	slices.SortFunc(failed, func(a, b pending) int { return a.failures - b.failures })
	for _, p := range failed {
		if err := w.repair(ctx, p.NamespacedName); err != nil {
			return err
		}
	}
	return nil
}

func (w *watched) backOff(failure error, failing int, now time.Time) {
	if w.retries.delay == 0 {
		w.Log.Error(failure, "cannot repair some objects; retrying ever more rarely", "resource", w.name(), "objects", failing)
	}
	if apierrors.IsForbidden(failure) {
		// Admission refuses with the same code as RBAC does.
		lacking := w.Rights.Check(w.mender.GroupResource())
		w.locked(func() { w.noteRights(lacking) })
	}
	w.retries.delay = min(max(2*w.retries.delay, firstRetry), longestRetry)
	w.retries.next = now.Add(w.retries.delay)
}

// countFailing also sets the gauge.
func (w *watched) countFailing() (failing int) {
	w.locked(func() {
		for _, p := range w.pending {
			failing += min(p.failures, 1)
		}
		if w.listed && w.mender.IsRetrofitted() {
			w.Metrics.Unstamped.WithLabelValues(w.name()).Set(float64(failing))
		}
	})
	return failing
}

// repair patches the latest version of an object that the watch has shown.
func (w *watched) repair(ctx context.Context, key types.NamespacedName) error {
	var p pending
	w.locked(func() { p = w.pending[key] })
	if p.resourceVersion == "" {
		return nil
	}
	_, err := w.mender.Mend(ctx, w.Objects, p.Need, status.ServerManager)
	switch {
	case apierrors.IsConflict(err) || apierrors.IsNotFound(err) || errors.Is(err, context.Canceled):
		// The watch is about to show a newer version, or none.
		return nil
	case err != nil:
		w.noteFailure(key, err)
		return err
	}
	w.noteRepair(p)
	return nil
}

func (w *watched) noteFailure(key types.NamespacedName, err error) {
	w.locked(func() {
		if p, isPending := w.pending[key]; isPending {
			p.failures++
			p.refused = apierrors.IsForbidden(err) || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err)
			w.pending[key] = p
		}
	})
	w.Log.V(1).Info("cannot repair a status", "resource", w.name(), "object", key.String(), "error", err.Error())
}

func (w *watched) noteRepair(p pending) {
	w.locked(func() {
		w.noteRights(nil)
		if w.pending[p.NamespacedName].resourceVersion == p.resourceVersion {
			delete(w.pending, p.NamespacedName)
		}
	})
	w.Metrics.Repairs.WithLabelValues(w.name()).Inc()
	if p.Assumes {
		w.Log.Info("assumed that a status holds for a new generation, since its controller has written nothing; it may not have seen the change",
			"resource", w.name(), "object", p.String(), "generation", p.generation, "after", w.mender.AssumeAfter().String())
	} else {
		w.Log.V(1).Info("repaired a status", "resource", w.name(), "object", p.String())
	}
}
