// Package dependencies keeps the graphs that the depends-on rule reads.
package dependencies

import (
	"context"
	"sync"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"

	"github.com/statute-dev/statute/internal/graph"
	"github.com/statute-dev/statute/internal/listing"
	"github.com/statute-dev/statute/internal/mirror"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/policies/dependson"
)

// Index holds names, edges and the lockstep label of each resource that has the rule.
type Index struct {
	Lister rest.Interface
	Log    logr.Logger
	// Changed is raised when a graph becomes usable or stops being so.
	Changed mirror.Signal

	mu        sync.RWMutex
	resources map[schema.GroupResource]*resource
}

type source struct{ version, policy string }

type resource struct {
	source source
	stop   context.CancelFunc
	graph  graph.Graph
	// problem is nil once the graph is complete.
	problem *policies.Inactive
}

func inactive(reason, message string) *policies.Inactive {
	return &policies.Inactive{Rule: dependson.Name, Reason: "depends-on/" + reason, Message: "only self-edges are checked: " + message}
}

// Follow starts and stops watches to suit a snapshot. They end with ctx.
func (x *Index) Follow(ctx context.Context, snapshot *policies.Snapshot) {
	wanted := map[schema.GroupResource]source{}
	for _, r := range snapshot.Indexed() {
		wanted[r.GroupResource()] = source{r.Versions()[0], r.Policy.Name}
	}

	x.mu.Lock()
	defer x.mu.Unlock()
	if x.resources == nil {
		x.resources = map[schema.GroupResource]*resource{}
	}
	for name, r := range x.resources {
		if wanted[name] != r.source {
			r.stop()
			delete(x.resources, name)
		}
	}
	for name, from := range wanted {
		if x.resources[name] == nil {
			watchCtx, stop := context.WithCancel(ctx)
			r := &resource{source: from, stop: stop, problem: inactive("not-synced", "the index has not synced yet")}
			x.resources[name] = r
			go x.watch(watchCtx, name, r, snapshot.Config.Named(from.policy).Rules.Edges())
		}
	}
}

func (x *Index) watch(ctx context.Context, name schema.GroupResource, r *resource, edges *dependson.Options) {
	versioned := name.WithVersion(r.source.version)
	mirror.Mirror[unstructured.Unstructured]{
		Source: listing.Source{Client: x.Lister, Resource: versioned},
		Set:    func(o *unstructured.Unstructured) { r.graph.Set(edges.Node(o.GetNamespace(), o.Object)) },
		Delete: r.graph.Delete,
		Listed: func(err error) {
			var problem *policies.Inactive
			if apierrors.IsForbidden(err) {
				problem = inactive("no-access", "Statute may not list and watch this resource; add "+name.Group+" to the chart's rbac.readGroups")
			} else if err != nil {
				problem = inactive("not-synced", "the index has not synced yet")
			}
			x.mu.Lock()
			r.problem = problem
			x.mu.Unlock()
			if err != nil {
				x.Log.V(1).Info("cannot index dependencies; retrying", "resource", name.String(), "error", err.Error())
			}
			x.Changed.Raise()
		},
	}.Run(ctx)
}

// Graph returns a resource's complete graph, or else what stands in its way.
// Both are nil for a resource without the rule.
func (x *Index) Graph(name schema.GroupResource) (*graph.Graph, *policies.Inactive) {
	x.mu.RLock()
	defer x.mu.RUnlock()
	switch r := x.resources[name]; {
	case r == nil:
		return nil, nil
	case r.problem != nil:
		return nil, r.problem
	default:
		return &r.graph, nil
	}
}
