package filters

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/config"
)

// Route says which requests for a resource must reach Statute. A match condition is empty if it would
// match nothing. Many routes have the same one, which finds each resource's options in a table.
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
	// Namespaces selects those in which Deny, Observe and Edit apply.
	Namespaces metav1.LabelSelector

	// Deny matches only denied requests, so it is safe to fail closed.
	Deny string
	// Observe matches at least the other requests with a finding.
	Observe string
	// Edit matches at least those with an edit.
	Edit string
	// Everywhere matches at least those for the edit that applies in every namespace. Its webhook is called after that of Edit.
	Everywhere string
}

// Target is a route that has no match conditions yet, with a row for each policy that is at work on it.
type Target struct {
	Route
	Rows []Row
}

// Scope says where Statute looks at all.
type Scope struct {
	Config *config.Config
	// Excluded are the namespaces that are never evaluated.
	Excluded []string
}

// SystemNamespaces are those in which no built-in resource is intercepted. GKE flags a webhook that can.
func SystemNamespaces() []string { return []string{metav1.NamespaceSystem, "kube-node-lease"} }

// OutOfReach lists the namespaces that are left out for a built-in or a custom resource.
func (s Scope) OutOfReach(builtIn bool) []string {
	if !builtIn {
		return s.Excluded
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.Excluded, SystemNamespaces()))))
}

// Selector selects the namespaces that are not left out.
func (s Scope) Selector(builtIn bool) *metav1.LabelSelector {
	selector := s.Config.NamespaceSelector.Meta()
	if excluded := s.OutOfReach(builtIn); len(excluded) > 0 {
		selector.MatchExpressions = append(selector.MatchExpressions, metav1.LabelSelectorRequirement{
			Key:      "kubernetes.io/metadata.name",
			Operator: metav1.LabelSelectorOpNotIn,
			Values:   slices.Clone(excluded),
		})
	}
	return selector
}

// class is the routes that can share their match conditions.
type class struct {
	// onStatus is true for a custom resource's /status, whose writes are the busiest and have rules of their own.
	onStatus, builtIn bool
	label, without    string
}

// Routes gives the targets their match conditions.
func (l *Language) Routes(scope Scope, targets []Target) (routes []Route) {
	c := l.newCompiler()
	classes := map[class][]member{}
	for _, m := range c.members(targets) {
		key := class{m.Subresource != "" && !m.BuiltIn, m.BuiltIn, m.Label, strings.Join(m.Without, ",")}
		classes[key] = append(classes[key], m)
	}
	for key, members := range classes {
		only, namespaces := firstLabel(members[0].Route), scope.Selector(key.builtIn)
		deny := c.compile(c.deny(only), members)
		observe := c.compile(c.observe(only, scope.Config.Audit.All), members)
		edit := c.compile(c.edit(), members)
		everywhere := c.compile(c.editEverywhere(), members)
		for i, m := range members {
			m.Namespaces = *namespaces
			m.Deny, m.Observe, m.Edit, m.Everywhere = deny[i], observe[i], edit[i], everywhere[i]
			routes = append(routes, m.Route)
		}
	}
	slices.SortFunc(routes, CompareRoutes)
	return routes
}

// CompareRoutes orders them by resource, and then by label.
func CompareRoutes(a, b Route) int {
	return cmp.Or(compareResources(a, b), cmp.Compare(a.Label, b.Label))
}

func compareResources(a, b Route) int {
	return cmp.Or(
		cmp.Compare(a.Resource.Group, b.Resource.Group),
		cmp.Compare(a.Resource.Version, b.Resource.Version),
		cmp.Compare(a.Resource.Resource, b.Resource.Resource),
		cmp.Compare(a.Subresource, b.Subresource),
	)
}

// firstLabel sends a child by the first of its labels that the stored object has.
// The objectSelector alone would match the written object too.
func firstLabel(r Route) cel.Expr {
	if r.Label == "" {
		return "true"
	}
	return cel.F("%s in storedLabels && !%s.exists(key, key in storedLabels)", cel.Quote(r.Label), cel.Data(append([]string{}, r.Without...)))
}
