// Package pipeline joins admission and the retrofit, and says in which order a request meets them.
package pipeline

import (
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/policies/filters"
	"github.com/statute-dev/statute/policies/observedgeneration"
	"github.com/statute-dev/statute/policies/reconcilerequest"
	"github.com/statute-dev/statute/policies/statuschurn"
	"github.com/statute-dev/statute/retrofit"
)

// Snapshot answers requests for one config and one set of CRDs. It is safe for concurrent use.
type Snapshot struct {
	*policies.Snapshot
	// Setups has one for each CRD.
	Setups []retrofit.Setup
	// Routes compiles the match conditions once.
	Routes func() []filters.Route
	// CheckRights, if it is set before the first request, returns why the server may not repair a resource.
	CheckRights func(schema.GroupResource) error

	retrofitted map[schema.GroupVersionResource]retrofitted
}

// retrofitted is a version whose status writes the retrofit edits.
type retrofitted struct {
	config.Resource
	mutator retrofit.Mutator
}

// New joins a config with CRDs. Requests in the excluded namespaces meet only the retrofit.
func New(c *config.Config, crds []config.Resource, excludedNamespaces []string) *Snapshot {
	s := &Snapshot{Snapshot: policies.NewSnapshot(c, crds, excludedNamespaces), retrofitted: map[schema.GroupVersionResource]retrofitted{}}
	s.Routes = sync.OnceValue(s.compileRoutes)
	for _, r := range s.Resources {
		s.Setups = append(s.Setups, r.Retrofit())
		for _, version := range r.Versions() {
			if retrofit.Mutates(r.Version(version)) {
				s.retrofitted[r.GroupResource().WithVersion(version)] = retrofitted{r, r.Retrofit().Mutator(version)}
				s.noteRetrofit(r.GroupResource())
			}
		}
	}
	return s
}

// noteRetrofit lists it among the rules of a resource that is enrolled.
func (s *Snapshot) noteRetrofit(resource schema.GroupResource) {
	if at := slices.IndexFunc(s.Enrolments, func(e policies.Enrolment) bool { return e.Resource == resource && !e.Child }); at >= 0 {
		s.Enrolments[at].Modes[retrofit.Name] = check.Warn
	}
}

// Decide answers a request in one phase. The request is not modified.
func (s *Snapshot) Decide(phase policies.Phase, r check.Request) policies.Decision {
	switch {
	case !isWrite(r):
		return policies.Decision{}
	case phase == policies.Validating:
		return policies.Decision{Findings: append(s.Evaluate(r), s.checkCRD(r)...)}
	case isCRD(r):
		return s.editCRD(r)
	}
	return s.mutate(r)
}

// mutate makes the edits in their order. Each sees the earlier ones.
func (s *Snapshot) mutate(r check.Request) (d policies.Decision) {
	add := func(edits []policies.Edit) {
		d.Edits = append(d.Edits, edits...)
		r.Object = jsonmap.With(r.Object, policies.Applied(edits))
	}
	add(s.Edits(reconcilerequest.Name, r))
	// The retrofit goes by the generations that stampFrom has set.
	add(s.Edits(observedgeneration.Name, r))
	add(s.Retrofit(r).Edits)
	// Damping compares the status as it would be stored.
	add(s.Edits(statuschurn.Name, r))
	return d
}

// Retrofit makes its edit alone. It follows the stored schema: in every mode and namespace, and for every writer.
func (s *Snapshot) Retrofit(r check.Request) policies.Decision {
	if !isWrite(r) || !s.retrofits(r) {
		return policies.Decision{}
	}
	version := s.retrofitted[r.Resource]
	return policies.Decision{Edits: policies.NewEdits(version.Policy.Name, retrofit.Name, check.Warn, version.mutator.Mutate(r))}
}

// Knows reports whether Statute has asked for the request's resource.
func (s *Snapshot) Knows(r check.Request) bool { return s.Governs(r) || s.retrofits(r) || isCRD(r) }

func (s *Snapshot) retrofits(r check.Request) bool {
	_, isRetrofitted := s.retrofitted[r.Resource]
	return isRetrofitted && r.Subresource == "status"
}

func isWrite(r check.Request) bool { return r.Object != nil && (r.Subresource == "" || r.Old != nil) }
