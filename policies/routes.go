package policies

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/policies/internal/expr"
)

// Route says which writes to a resource must reach the webhook. The three
// filters are CEL for matchConditions, and empty if they match nothing.
type Route struct {
	Resource    schema.GroupVersionResource
	Subresource string
	// Create is true if creations count as well as updates.
	Create bool
	// Label, if set, limits the route to objects that have it and none of Without.
	Label   string
	Without []string

	// Deny matches only denied writes, so it is safe to fail closed.
	Deny string
	// Observe matches the other writes with a finding.
	Observe string
	// Edit matches the writes with an edit.
	Edit string
}

// Routes lists the routes in a fixed order.
func (s *Snapshot) Routes() []Route {
	var routes []Route
	texts := sources{}
	for t, bindings := range s.bindings {
		base := Route{Resource: t.resource, Subresource: t.subresource}
		if slices.ContainsFunc(bindings, func(b binding) bool { return !b.child || len(b.policy.rules.ChildIdentity.Annotations) > 0 }) {
			base.Create = t.subresource == "" && !bindings[0].child
			routes = append(routes, s.route(texts, base, bindings, expr.True))
			continue
		}
		for _, family := range byLabels(bindings) {
			routes = append(routes, s.labelRoutes(texts, base, family)...)
		}
	}
	routes = append(routes, Route{Resource: crdTarget().resource, Create: true, Observe: texts.of(s.crdFilter())})
	slices.SortStableFunc(routes, func(a, b Route) int {
		return cmp.Or(cmp.Compare(a.Resource.Group, b.Resource.Group), cmp.Compare(a.Resource.Version, b.Resource.Version),
			cmp.Compare(a.Resource.Resource, b.Resource.Resource), cmp.Compare(a.Subresource, b.Subresource), cmp.Compare(a.Label, b.Label))
	})
	return routes
}

// family is the policies that guard one kind by overlapping labels.
type family struct {
	labels   []string
	bindings []binding
}

// byLabels keeps unrelated policies apart, so that each has the same filter on
// all of its children and they can share entries.
func byLabels(bindings []binding) []family {
	var families []family
	for _, b := range bindings {
		next := family{bindings: []binding{b}}
		for _, label := range b.policy.rules.ChildIdentity.Labels {
			next.labels = append(next.labels, string(label))
		}
		families = slices.DeleteFunc(families, func(f family) bool {
			overlaps := slices.ContainsFunc(f.labels, func(l string) bool { return slices.Contains(next.labels, l) })
			if overlaps {
				next = family{slices.Concat(f.labels, next.labels), slices.Concat(f.bindings, next.bindings)}
			}
			return overlaps
		})
		slices.Sort(next.labels)
		next.labels = slices.Compact(next.labels)
		families = append(families, next)
	}
	return families
}

// labelRoutes sends a child by the first of the labels that the stored object has.
func (s *Snapshot) labelRoutes(texts sources, base Route, f family) []Route {
	var routes []Route
	noEarlier := expr.True
	for i, label := range f.labels {
		base.Label, base.Without = label, f.labels[:i:i]
		has := expr.Old().Meta("labels", label).Present
		routes = append(routes, s.route(texts, base, f.bindings, expr.And(has, noEarlier)))
		noEarlier = expr.And(noEarlier, expr.Not(has))
	}
	return routes
}

// route mirrors Evaluate. The rules' own tests come first, since they are the
// ones that are false for a conforming write.
func (s *Snapshot) route(texts sources, r Route, bindings []binding, only expr.Expr) Route {
	type terms struct{ deny, find, edit []expr.Expr }
	live := expr.Old().Meta("deletionTimestamp").Text() + "==''"
	var order []*policy
	byPolicy := map[*policy]*terms{}
	for _, b := range bindings {
		if byPolicy[b.policy] == nil {
			order, byPolicy[b.policy] = append(order, b.policy), &terms{}
		}
		t, filter := byPolicy[b.policy], b.rule.Filter()
		t.deny = append(t.deny, expr.And(expr.Bool(b.mode == Enforce), filter.Deny))
		if b.mode == Enforce && filter.Find == filter.Deny {
			// Other writes with such a finding are denied, so the rule need not be evaluated twice.
			filter.Find = expr.And(expr.Or(expr.Not(live), b.policy.exempt.Filter()), filter.Find)
		}
		t.find, t.edit = append(t.find, filter.Find), append(t.edit, filter.Edit)
	}
	var all terms
	for _, p := range order {
		t, covers := byPolicy[p], p.coversFilter()
		all.deny = append(all.deny, expr.And(expr.Or(t.deny...), covers, expr.Not(p.exempt.Filter())))
		all.find = append(all.find, expr.And(expr.Or(expr.Bool(s.config.file.Audit.All), expr.Or(t.find...)), covers))
		all.edit = append(all.edit, expr.And(expr.Or(t.edit...), covers))
	}
	deny := expr.And(expr.Or(all.deny...), live)
	r.Deny = texts.of(expr.And(deny, only))
	r.Observe = texts.of(expr.And(expr.Or(all.find...), only, expr.Not(deny)))
	r.Edit = texts.of(expr.Or(all.edit...))
	return r
}

// sources keeps one copy of each filter, since hundreds of routes can have the same.
type sources map[expr.Expr]string

func (s sources) of(e expr.Expr) string {
	if _, known := s[e]; !known && e != expr.False {
		s[e] = string(e)
	}
	return s[e]
}
