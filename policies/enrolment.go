package policies

import (
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/policies/observedgeneration"
)

// Enrolment says how a resource is governed.
type Enrolment struct {
	Resource schema.GroupResource
	Policy   string
	Mode     check.Mode
	// Child is true if the resource is guarded as one of the policy's children.
	Child bool
	// Modes has the mode of each rule that is active on some served version.
	Modes    map[string]check.Mode
	Reach    Reach
	Inactive []Inactive
	// Exceptions names those that can cover the resource.
	Exceptions []string
	// Notices are what an operator should know about how it was matched.
	Notices []string
}

// Rules names the active ones.
func (e Enrolment) Rules() []string {
	return slices.SortedFunc(maps.Keys(e.Modes), config.CompareRules)
}

// Reach says in which namespaces a resource is evaluated. The lists hold globs.
type Reach struct {
	Included []string `json:"includedNamespaces,omitempty"`
	Excluded []string `json:"excludedNamespaces"`
	Selector string   `json:"namespaceSelector,omitempty"`
}

// Inactive says why a rule cannot work.
type Inactive struct {
	Rule string `json:"rule"`
	// Version is empty if all versions are affected.
	Version string `json:"version,omitempty"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

// EnrolmentOf says how a CRD is governed or, if it is not, how it would be with a label.
func EnrolmentOf(r config.Resource, excludedNamespaces []string) Enrolment {
	return enrolmentOf(r, bindingsOf(r), excludedNamespaces)
}

func enrolmentOf(r config.Resource, bindings map[endpoint][]binding, excluded []string) Enrolment {
	e := Enrolment{Resource: r.GroupResource(), Policy: r.Policy.Name, Mode: r.Mode.AtMost(r.Config.MaxMode), Modes: map[string]check.Mode{}}
	for _, bound := range bindings {
		for _, b := range bound {
			e.Modes[b.rule] = b.mode
		}
	}
	e.Reach = Reach{
		Included: r.Policy.Namespaces.Include.Strings(),
		Excluded: append(r.Policy.Namespaces.Exclude.Strings(), excluded...),
		Selector: strings.TrimPrefix(metav1.FormatLabelSelector(r.Config.NamespaceSelector.Meta()), "<none>"),
	}
	for _, excuse := range r.Policy.ExcusesFor(r.Name()) {
		e.Exceptions = append(e.Exceptions, excuse.Name)
	}
	for _, f := range CheckMatching(r) {
		e.Notices = append(e.Notices, f.Check+": "+f.Message)
	}
	for _, f := range CheckSchemas(r) {
		e.Inactive = append(e.Inactive, Inactive{Rule: observedgeneration.Name, Version: f.Version, Reason: f.Check, Message: f.Message})
	}
	return e
}
