// Package repair stamps the objects that missed their stamp, and takes out what a retrofit has left behind.
package repair

import (
	"context"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/webhook/metrics"
)

// tick also paces the search of CRDs that are not known to have had the mark.
const tick = 250 * time.Millisecond

// Repairer watches each retrofitted resource, and each other one until it has nothing of Statute's.
type Repairer struct {
	Objects dynamic.Interface
	Lister  rest.Interface
	Rights  Rights
	// Stamps reports whether the API server sends a resource's status writes for their stamp.
	Stamps   func(schema.GroupResource) bool
	Snapshot func() *policies.Snapshot
	Log      logr.Logger
	Metrics  *metrics.Metrics

	grants grants
	// hadMark has the resources that this process has seen with the mark.
	hadMark map[schema.GroupResource]bool
	// watches keeps those that have ended, so that a CRD is searched again only when it changes.
	watches map[schema.GroupResource]*watched
	seen    *policies.Snapshot
	// unwatched are the CRDs of that snapshot whose watch has yet to start.
	unwatched []policies.CRD
}

// Run repairs until ctx ends.
func (r *Repairer) Run(ctx context.Context) {
	r.hadMark = map[schema.GroupResource]bool{}
	r.watches = map[schema.GroupResource]*watched{}
	var running sync.WaitGroup
	defer r.Metrics.Unstamped.Reset()
	defer r.Metrics.RepairForbidden.Reset()
	defer running.Wait()

	_ = wait.PollUntilContextCancel(ctx, firstRetry, true, func(ctx context.Context) (bool, error) {
		var err error
		r.grants, err = r.Rights.grants(ctx)
		return err == nil || apierrors.IsForbidden(err), nil
	})
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		if snapshot := r.Snapshot(); snapshot != r.seen {
			r.follow(snapshot)
		}
		for _, w := range r.startable() {
			running.Go(func() { w.run(ctx) })
		}
	}, tick)
}

// follow ends the watches of CRDs that have changed or gone.
func (r *Repairer) follow(snapshot *policies.Snapshot) {
	r.seen, r.unwatched = snapshot, nil
	kept := map[schema.GroupResource]*watched{}
	for _, crd := range snapshot.CRDs {
		resource := crd.GroupResource()
		if crd.Marked() {
			r.hadMark[resource] = true
		}
		if w := r.watches[resource]; w != nil && reflect.DeepEqual(w.crd, crd) {
			kept[resource] = w
		} else if r.isCertain(crd) || r.grants.covers(resource) {
			r.unwatched = append(r.unwatched, crd)
		}
	}
	for resource, w := range r.watches {
		if kept[resource] == nil {
			w.stop()
		}
	}
	r.watches = kept
}

// isCertain is true for a CRD that has the mark, or is known to have had it.
func (r *Repairer) isCertain(crd policies.CRD) bool {
	resource := crd.GroupResource()
	return r.hadMark[resource] || r.grants.names(resource) || crd.HasRetrofitLabel()
}

// startable returns the watches that are due. Of those that merely search, it takes one.
func (r *Repairer) startable() []*watched {
	var due []*watched
	searching := false
	r.unwatched = slices.DeleteFunc(r.unwatched, func(crd policies.CRD) bool {
		certain := r.isCertain(crd)
		if crd.Marked() && !r.Stamps(crd.GroupResource()) || searching && !certain {
			return false
		}
		if mender, mends := r.seen.Config.Inspector(crd).Mender(certain); mends {
			w := r.newWatch(crd, mender, certain)
			r.watches[crd.GroupResource()] = w
			due = append(due, w)
			searching = searching || !certain
		}
		return true
	})
	return due
}
