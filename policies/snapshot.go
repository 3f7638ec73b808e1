// Package policies is admission: it evaluates a request by the rules that the config
// gives its resource. It has no client, logger or clock.
package policies

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/policies/dependson"
	"github.com/statute-dev/statute/policies/filters"
	"github.com/statute-dev/statute/policies/rule"
)

// Snapshot is a config joined with the CRDs that exist. It never changes, and is safe for concurrent use.
type Snapshot struct {
	filters.Scope
	// Resources are in the order of their groups and plurals.
	Resources []config.Resource
	// Enrolments has a resource once for its own policy, and once for each policy that guards it as a child.
	Enrolments []Enrolment
	// Notices are what an operator should know about how CRDs were matched.
	Notices []string

	// bindings has a CRD's own rules first, and then the policies that guard it as a child.
	bindings map[endpoint][]binding
	// watched has the policy of each endpoint that audit.all logs, and on which no rule can work.
	watched map[endpoint]*config.Policy
	// builtIn has the children that have no CRD.
	builtIn map[schema.GroupResource]bool
}

// endpoint is what a webhook's rule names. Its version is anyVersion for a child about which nothing is known.
type endpoint struct {
	resource    schema.GroupVersionResource
	subresource string
}

const anyVersion = "*"

// binding is one rule of one policy at work on an endpoint.
type binding struct {
	enforcement
	*rule.Bound
	rule string
	// child is true if the resource is one of the policy's children.
	child bool
}

// NewSnapshot finds each CRD's policy in the config. Requests in the excluded namespaces are never evaluated.
func NewSnapshot(c *config.Config, crds []config.Resource, excludedNamespaces []string) *Snapshot {
	s := &Snapshot{
		Scope:    filters.Scope{Config: c, Excluded: excludedNamespaces},
		bindings: map[endpoint][]binding{},
		watched:  map[endpoint]*config.Policy{},
		builtIn:  map[schema.GroupResource]bool{},
	}
	known := make(map[schema.GroupResource]config.Resource, len(crds))
	for _, crd := range crds {
		known[crd.GroupResource()] = c.Resource(crd.CRD)
	}
	for _, name := range slices.SortedFunc(maps.Keys(known), compareResources) {
		s.add(known[name])
	}
	for _, p := range c.Active {
		s.addChildren(p, known)
	}
	slices.Sort(s.Notices)
	slices.SortStableFunc(s.Enrolments, func(a, b Enrolment) int { return compareResources(a.Resource, b.Resource) })
	return s
}

func compareResources(a, b schema.GroupResource) int {
	return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Resource, b.Resource))
}

func (s *Snapshot) add(r config.Resource) {
	s.Resources = append(s.Resources, r)
	for _, f := range CheckMatching(r) {
		s.Notices = append(s.Notices, r.Name()+": "+f.Check+": "+f.Message)
	}
	if !r.IsEnrolled() {
		return
	}
	bindings := bindingsOf(r)
	s.Enrolments = append(s.Enrolments, enrolmentOf(r, bindings, s.Excluded))
	maps.Copy(s.bindings, bindings)
	if s.Config.Audit.All {
		for _, t := range targetsOf(r) {
			if at := (endpoint{t.Resource, t.Subresource}); bindings[at] == nil {
				s.watched[at] = r.Policy
			}
		}
	}
}

// Indexed lists the resources on which depends-on is active, and so needs an index of their objects.
func (s *Snapshot) Indexed() (indexed []config.Resource) {
	for _, e := range s.Enrolments {
		if e.Modes[dependson.Name] != "" {
			at := slices.IndexFunc(s.Resources, func(r config.Resource) bool { return r.GroupResource() == e.Resource })
			indexed = append(indexed, s.Resources[at])
		}
	}
	return indexed
}

// targetsOf lists each served version, and its /status if it has that.
func targetsOf(r config.Resource) (targets []rule.Target) {
	for _, version := range r.Versions() {
		targets = append(targets, targetOf(r, version, ""))
		if r.Version(version).StatusSubresource {
			targets = append(targets, targetOf(r, version, "status"))
		}
	}
	return targets
}

func targetOf(r config.Resource, version, subresource string) rule.Target {
	return rule.Target{
		Resource:    r.GroupResource().WithVersion(version),
		Subresource: subresource,
		Schema:      r.Version(version),
		RequestKey:  r.Policy.Rules.ReconcileRequest.ActiveKey(),
		Status:      r.Status(version),
	}
}

func bindingsOf(r config.Resource) map[endpoint][]binding {
	bindings := map[endpoint][]binding{}
	for _, t := range targetsOf(r) {
		at := endpoint{t.Resource, t.Subresource}
		for _, options := range r.Policy.Rules.Enabled() {
			if bound := options.Bind(t); bound != nil {
				bindings[at] = append(bindings[at], binding{enforcement: enforcementOf(r, options), Bound: bound, rule: options.Name()})
			}
		}
	}
	return bindings
}
