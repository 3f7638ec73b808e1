package policies

import (
	"cmp"
	"fmt"
	"slices"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/statute-dev/statute/policies/filters"
)

// Builtin is a ValidatingAdmissionPolicy that makes the checks of one policy on resources of one shape.
type Builtin struct {
	Policy string
	// Action is what its bindings must do about a validation that fails.
	Action registrationv1.ValidationAction
	// Routes, which have no filters, name the resources. Those of one label need a binding of their own.
	Routes []Route
	// NamespaceSelector is that of its bindings.
	NamespaceSelector *metav1.LabelSelector
	// Spec lacks its matchConstraints.
	Spec registrationv1.ValidatingAdmissionPolicySpec
}

// Builtins returns, in a fixed order, the policies that make the snapshot's checks with no server, and what they cannot do.
func (s *Snapshot) Builtins() (all []Builtin, leftOut []string) {
	type group struct {
		row                  *filters.Row
		builtIn, selectsKeys bool
	}
	compiler := s.Config.language().NewCompiler()
	var order []group
	routes := map[group][]Route{}
	for r, bindings := range s.unfiltered() {
		for _, row := range rowsOf(compiler, r.Resource, bindings) {
			g := group{row, r.BuiltIn, r.Label != ""}
			if routes[g] == nil {
				order = append(order, g)
			}
			routes[g] = append(routes[g], *r)
		}
	}
	for _, g := range order {
		// The API server parses a selector anew for each write, so the gate excludes namespaces for less.
		selector, excluded := s.Config.NamespaceSelector(), s.excluded
		if g.builtIn {
			// A selector also spares the control plane's writes the gate, and covers Namespaces themselves.
			selector, excluded = s.NamespaceSelector(routes[g][0]), nil
		}
		add := func(spec *registrationv1.ValidatingAdmissionPolicySpec, action registrationv1.ValidationAction) {
			if spec == nil {
				return
			}
			if spec.Validations == nil {
				action = registrationv1.Audit
			}
			all = append(all, Builtin{g.row.Name, action, routes[g], selector, *spec})
		}
		add(compiler.Denying(g.row, excluded), registrationv1.Deny)
		add(compiler.Observing(g.row, excluded), registrationv1.Warn)
		leftOut = append(leftOut, compiler.LeftOut(g.row)...)
	}
	slices.SortStableFunc(all, func(a, b Builtin) int { return cmp.Compare(a.Policy, b.Policy) })
	slices.Sort(leftOut)
	return all, append(slices.Compact(leftOut), s.leftOutOfBuiltins()...)
}

func (s *Snapshot) leftOutOfBuiltins() []string {
	leftOut := []string{"the checks and edits of CRDs themselves, such as policy/lowered and the retrofit"}
	if s.Config.file.Audit.All {
		leftOut = append(leftOut, "audit.all, since the audit log has every write anyway")
	}
	for _, e := range s.Config.Exceptions() {
		if e.Until.Time().After(s.Config.now) {
			leftOut = append(leftOut, fmt.Sprintf("the end of %s; render again after %s", e.Path(), e.Until))
		}
	}
	return leftOut
}
