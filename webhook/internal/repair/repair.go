// Package repair stamps the objects that missed their stamp while Statute was down.
package repair

import (
	"cmp"
	"context"
	"time"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/webhook/internal/metrics"
	"github.com/statute-dev/statute/webhook/internal/mirror"
	"github.com/statute-dev/statute/webhook/internal/registration"
	"github.com/statute-dev/statute/webhook/listing"
)

const (
	tick = 500 * time.Millisecond
	// settle gives the API servers the time to load a new entry.
	settle = 2 * time.Second
	// routine catches the stamps that single calls have missed.
	routine      = time.Hour
	longestRetry = 5 * time.Minute
)

// Repairer sends an empty status patch to each object that needs one. The webhook does the rest.
type Repairer struct {
	Objects dynamic.Interface
	Lister  rest.Interface
	// Mutating says which resources the API server sends for their stamp.
	Mutating *registration.Live
	Snapshot func() *policies.Snapshot
	// Recovered is raised when the API server reaches the webhook again.
	Recovered mirror.Signal
	Log       logr.Logger
	Metrics   *metrics.Metrics
}

// job is when a resource is looked at next, and how long to wait if that fails.
type job struct {
	due     time.Time
	backoff time.Duration
}

// Run repairs until ctx ends.
func (r *Repairer) Run(ctx context.Context) {
	defer r.Metrics.Unstamped.Reset()
	defer r.Metrics.RepairForbidden.Reset()
	jobs := map[schema.GroupResource]job{}
	for {
		select {
		case <-ctx.Done():
			return
		case <-r.Recovered:
			for resource := range jobs {
				jobs[resource] = job{time.Now(), settle}
			}
		case <-time.After(tick):
		}
		if snapshot, state := r.Snapshot(), r.Mutating.State(); snapshot != nil && state != nil {
			jobs = r.round(ctx, snapshot, state, jobs)
		}
	}
}

func (r *Repairer) round(ctx context.Context, snapshot *policies.Snapshot, state *registration.State, jobs map[schema.GroupResource]job) map[schema.GroupResource]job {
	next := map[schema.GroupResource]job{}
	for _, retrofit := range snapshot.Retrofits() {
		resource := retrofit.CRD.GroupResource()
		switch j, known := jobs[resource]; {
		case retrofit.Version == "" || !state.Stamped[resource]:
		case !known:
			next[resource] = job{time.Now().Add(settle), settle}
		case time.Now().Before(j.due):
			next[resource] = j
		case r.repair(ctx, snapshot.Config().Inspector(retrofit.CRD), resource.WithVersion(retrofit.Version)):
			next[resource] = job{time.Now().Add(routine), settle}
		default:
			next[resource] = job{time.Now().Add(j.backoff), min(2*j.backoff, longestRetry)}
		}
	}
	for resource := range jobs {
		if _, stays := next[resource]; !stays {
			r.Metrics.Unstamped.DeleteLabelValues(resource.String())
			r.Metrics.RepairForbidden.DeleteLabelValues(resource.String())
		}
	}
	return next
}

// repair reports whether each object has its stamp now.
func (r *Repairer) repair(ctx context.Context, inspector policies.Inspector, resource schema.GroupVersionResource) bool {
	name := resource.GroupResource().String()
	repaired, left := 0, 0
	var refusal error
	_, err := listing.Each(ctx, listing.Source{Client: r.Lister, Resource: resource}, func(o *unstructured.Unstructured) error {
		if !inspector.Unstamped(resource.Version, o.Object) {
			return nil
		}
		client := r.Objects.Resource(resource).Namespace(o.GetNamespace())
		patched, err := client.Patch(ctx, o.GetName(), types.MergePatchType, []byte("{}"), metav1.PatchOptions{FieldManager: "statute"}, "status")
		switch {
		case apierrors.IsNotFound(err):
		case err != nil || inspector.Unstamped(resource.Version, patched.Object):
			refusal = cmp.Or(refusal, err)
			left++
		default:
			repaired++
		}
		return ctx.Err()
	})
	if ctx.Err() != nil {
		return false
	}
	r.Metrics.Repairs.WithLabelValues(name).Add(float64(repaired))
	r.Metrics.Unstamped.WithLabelValues(name).Set(float64(left))
	err = cmp.Or(err, refusal)
	r.Metrics.RepairForbidden.DeleteLabelValues(name)
	switch {
	case apierrors.IsForbidden(err):
		r.Metrics.RepairForbidden.WithLabelValues(name).Set(1)
		r.Log.Info("may not repair missed stamps; add the group to the chart's rbac.repairGroups, or run `statute retrofit` after an outage", "resource", name)
	case err != nil:
		r.Log.Error(err, "cannot repair missed stamps; retrying", "resource", name)
	case repaired > 0:
		r.Log.Info("repaired missed stamps", "resource", name, "objects", repaired)
	}
	return err == nil && left == 0
}
