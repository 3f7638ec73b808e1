package policies

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/policies/filters"
	"github.com/statute-dev/statute/policies/rules"
	"github.com/statute-dev/statute/policies/rules/retrofitting"
)

// Route says which writes to a resource must reach the webhook. The filters are
// CEL for matchConditions, and empty if they match nothing. Many routes have the
// same filter, which finds each resource's options in a table.
type Route struct {
	Resource    schema.GroupVersionResource
	Subresource string
	// Create is true if creations count as well as updates.
	Create bool
	// Label, if set, limits the route to objects that have it and none of Without.
	Label   string
	Without []string
	// BuiltIn is true for a child that has no CRD.
	BuiltIn bool

	// Deny matches only denied writes, so it is safe to fail closed.
	Deny string
	// Observe matches the other writes with a finding.
	Observe string
	// Edit matches the writes with an edit. Where the retrofit's stamp is the only one, it is empty.
	Edit string
	// Stamp matches the writes that need the retrofit's stamp. It applies in
	// every namespace, after Edit, and what it sends is for Snapshot.Stamp.
	Stamp string
}

// class is the routes that can share their filters.
type class struct {
	routes  []Route
	targets []filters.Target
}

type classKey struct {
	// onStatus is true for a custom resource's /status, whose writes are the busiest and have rules of their own.
	onStatus, builtIn bool
	label, without    string
}

// readLanguage panics on a fault in Statute's own CEL, which a unit test has ruled out.
func readLanguage() *filters.Language {
	language, err := filters.NewLanguage(rules.Checks(), rules.Edits(), rules.CEL())
	if err != nil {
		panic(err)
	}
	return language
}

func (s *Snapshot) compileRoutes() []Route {
	compiler := s.Config.language().NewCompiler()
	classes := map[classKey]*class{}
	for r, bindings := range s.unfiltered() {
		key := classKey{r.Subresource != "" && !r.BuiltIn, r.BuiltIn, r.Label, strings.Join(r.Without, ",")}
		classes[key] = cmp.Or(classes[key], &class{})
		c := classes[key]
		c.routes = append(c.routes, *r)
		c.targets = append(c.targets, filters.Target{Resource: r.Resource, Rows: rowsOf(compiler, r.Resource, bindings)})
	}
	routes := []Route{s.crdRoute(compiler)}
	for _, c := range classes {
		only := firstLabel(c.routes[0])
		deny := compiler.Compile(compiler.Deny(only), c.targets)
		observe := compiler.Compile(compiler.Observe(only, s.Config.file.Audit.All), c.targets)
		edit := compiler.Compile(compiler.Edit(retrofitting.Name), c.targets)
		stamp := compiler.Compile(compiler.EditBy(retrofitting.Name), c.targets)
		for i, r := range c.routes {
			r.Deny, r.Observe, r.Edit, r.Stamp = deny[i], observe[i], edit[i], stamp[i]
			routes = append(routes, r)
		}
	}
	slices.SortStableFunc(routes, func(a, b Route) int {
		return cmp.Or(compareTargets(target{a.Resource, a.Subresource}, target{b.Resource, b.Subresource}), cmp.Compare(a.Label, b.Label))
	})
	return routes
}

func compareTargets(a, b target) int {
	return cmp.Or(
		cmp.Compare(a.resource.Group, b.resource.Group),
		cmp.Compare(a.resource.Version, b.resource.Version),
		cmp.Compare(a.resource.Resource, b.resource.Resource),
		cmp.Compare(a.subresource, b.subresource),
	)
}

// unfiltered yields each route without its filters, in order, with the bindings that it serves.
func (s *Snapshot) unfiltered() iter.Seq2[*Route, []binding] {
	return func(yield func(*Route, []binding) bool) {
		for _, t := range slices.SortedFunc(maps.Keys(s.bindings), compareTargets) {
			bindings := s.bindings[t]
			r := Route{Resource: t.resource, Subresource: t.subresource, BuiltIn: s.builtIn[t.resource.GroupResource()]}
			if slices.ContainsFunc(bindings, func(b binding) bool { return !isSelectedByLabel(b) }) {
				r.Create = t.subresource == "" && !bindings[0].child
				if !yield(&r, bindings) {
					return
				}
				continue
			}
			for _, f := range byLabels(bindings) {
				for i, label := range f.labels {
					r.Label, r.Without = label, f.labels[:i:i]
					if !yield(&r, f.bindings) {
						return
					}
				}
			}
		}
	}
}

// firstLabel sends a child by the first of its labels that the stored object has.
// The objectSelector alone would match the written object too.
func firstLabel(r Route) cel.Expr {
	if r.Label == "" {
		return "true"
	}
	return cel.F("%s in storedLabels && !%s.exists(key, key in storedLabels)", cel.Quote(r.Label), cel.Data(append([]string{}, r.Without...)))
}

// rowsOf has one row for each policy among the bindings.
func rowsOf(compiler *filters.Compiler, resource schema.GroupVersionResource, bindings []binding) []*filters.Row {
	var order []*policy
	byPolicy := map[*policy][]filters.Rule{}
	for _, b := range bindings {
		if byPolicy[b.policy] == nil {
			order = append(order, b.policy)
		}
		byPolicy[b.policy] = append(byPolicy[b.policy], filters.Rule{Name: b.rule, Mode: b.mode, Capped: b.capped, Options: b.reader.Options()})
	}
	var rows []*filters.Row
	for _, p := range order {
		rows = append(rows, compiler.Row(filters.Policy{
			Name:       p.name,
			Contact:    p.contact,
			Rules:      byPolicy[p],
			Include:    p.namespaces.Include,
			Exclude:    p.namespaces.Exclude,
			Exempt:     p.exempt,
			Exceptions: p.exceptions,
		}, resource.GroupResource().String()))
	}
	return rows
}
