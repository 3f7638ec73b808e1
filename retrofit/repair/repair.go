// Package repair patches the objects that have missed the retrofit's edit, and takes out what a retrofit has left behind.
package repair

import (
	"context"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/statute-dev/statute/retrofit"
)

// tick also paces the search of CRDs that are not known to have been retrofitted.
const tick = 250 * time.Millisecond

// Repairer watches each retrofitted resource, and each other one until it has nothing of Statute's.
type Repairer struct {
	Objects dynamic.Interface
	Lister  rest.Interface
	Rights  Rights
	// Sends reports whether the API server sends a resource's status writes to the retrofit.
	Sends func(schema.GroupResource) bool
	// Setups returns those of all CRDs, at another address whenever one has changed.
	Setups  func() *[]retrofit.Setup
	Log     logr.Logger
	Metrics Metrics

	grants grants
	// wasRetrofitted has the resources that this process has seen retrofitted.
	wasRetrofitted map[schema.GroupResource]bool
	// watches keeps those that have ended, so that a CRD is searched again only when it changes.
	watches map[schema.GroupResource]*watched
	seen    *[]retrofit.Setup
	// unwatched are those whose watch has yet to start.
	unwatched []retrofit.Setup
}

// Metrics are each labelled by resource.
type Metrics struct {
	Unstamped, RepairForbidden *prometheus.GaugeVec
	Repairs                    *prometheus.CounterVec
}

// Run repairs until ctx ends.
func (r *Repairer) Run(ctx context.Context) {
	r.wasRetrofitted = map[schema.GroupResource]bool{}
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
		if setups := r.Setups(); setups != r.seen {
			r.follow(setups)
		}
		for _, w := range r.startable() {
			running.Go(func() { w.run(ctx) })
		}
	}, tick)
}

// follow ends the watches of CRDs that have changed or gone.
func (r *Repairer) follow(setups *[]retrofit.Setup) {
	r.seen, r.unwatched = setups, nil
	kept := map[schema.GroupResource]*watched{}
	for _, crd := range *setups {
		resource := crd.GroupResource()
		if crd.IsRetrofitted() {
			r.wasRetrofitted[resource] = true
		}
		if w := r.watches[resource]; w != nil && reflect.DeepEqual(w.mender.CRD, crd.CRD) {
			kept[resource] = w
		} else if r.pastOf(crd) == retrofit.WasRetrofitted || r.grants.covers(resource) {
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

func (r *Repairer) pastOf(crd retrofit.Setup) retrofit.Past {
	if resource := crd.GroupResource(); r.wasRetrofitted[resource] || r.grants.names(resource) || crd.HasLabel() {
		return retrofit.WasRetrofitted
	}
	return retrofit.UnknownPast
}

// startable returns the watches that are due. Of those that merely search, it takes one.
func (r *Repairer) startable() []*watched {
	var due []*watched
	searching := false
	r.unwatched = slices.DeleteFunc(r.unwatched, func(crd retrofit.Setup) bool {
		past := r.pastOf(crd)
		if crd.IsRetrofitted() && !r.Sends(crd.GroupResource()) || searching && past == retrofit.UnknownPast {
			return false
		}
		if mender, mends := NewMender(crd, past); mends {
			w := r.newWatch(mender)
			r.watches[crd.GroupResource()] = w
			due = append(due, w)
			searching = searching || past == retrofit.UnknownPast
		}
		return true
	})
	return due
}
