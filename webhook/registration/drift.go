package registration

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
)

// write is one kind of write that an entry's rules name.
type write struct {
	operation registrationv1.OperationType
	resource  schema.GroupVersionResource
}

// gist is what is kept of an entry. It lacks the CA bundle.
type gist struct {
	// reach stands for where it sends writes and for its selectors, apart from the namespaces' expressions.
	reach [sha256.Size]byte
	// filter is zero if it has none.
	filter      [sha256.Size]byte
	failsClosed bool
	expressions []metav1.LabelSelectorRequirement
	rules       []registrationv1.RuleWithOperations
}

func gistOf(e Entry) gist {
	namespaces := cmp.Or(e.NamespaceSelector, &metav1.LabelSelector{})
	e.ClientConfig, _ = cutToken(e.ClientConfig)
	e.ClientConfig.CABundle = nil
	reach, _ := json.Marshal([]any{e.ClientConfig, e.ObjectSelector, metav1.LabelSelector{MatchLabels: namespaces.MatchLabels}})
	g := gist{
		reach:       sha256.Sum256(reach),
		failsClosed: ptr.Deref(e.FailurePolicy, "") == registrationv1.Fail,
		expressions: namespaces.MatchExpressions,
	}
	if len(e.MatchConditions) > 0 {
		g.filter = sha256.Sum256(fmt.Append(nil, e.MatchConditions))
	}
	for _, rule := range e.Rules {
		if ptr.Deref(rule.Scope, registrationv1.AllScopes) == registrationv1.AllScopes {
			g.rules = append(g.rules, rule)
		}
	}
	return g
}

// writes spells the rules out. That takes ten times their room, so it is not kept.
func (g gist) writes() sets.Set[write] {
	all := sets.New[write]()
	for _, rule := range g.rules {
		for _, operation := range rule.Operations {
			for _, group := range rule.APIGroups {
				for _, version := range rule.APIVersions {
					for _, resource := range rule.Resources {
						all.Insert(write{operation, schema.GroupVersionResource{Group: group, Version: version, Resource: resource}})
					}
				}
			}
		}
	}
	return all
}

// selectsLike is true if g has at most more expressions than wanted, which a platform may add.
func (g gist) selectsLike(wanted gist) bool {
	return g.reach == wanted.reach && len(without(wanted.expressions, g.expressions)) == 0
}

func (w write) groupResource() schema.GroupResource {
	plural, _, _ := strings.Cut(w.resource.Resource, "/")
	return schema.GroupResource{Group: w.resource.Group, Resource: plural}
}

// Drift is how stored entries differ from those that the config and the CRDs call for.
type Drift struct {
	Stale bool
	// Unsent has the resources of which some write may not be sent.
	Unsent sets.Set[schema.GroupResource]
}

// Wanted returns the state that a configuration would have once it is stored.
func Wanted(config Configuration) *State { return stateOf(config) }

// DriftFrom compares a stored state with a wanted one.
func (s *State) DriftFrom(wanted *State) Drift {
	drift := Drift{Unsent: sets.New[schema.GroupResource]()}
	for name, stored := range s.entries {
		// A retired entry has no rules.
		if _, isWanted := wanted.entries[name]; !isWanted && len(stored.rules) > 0 {
			drift.Stale = true
		}
	}
	for name, want := range wanted.entries {
		own, unsent := s.entries[name], want.writes()
		if own.selectsLike(want) && own.filter == want.filter && own.failsClosed == want.failsClosed && own.writes().Equal(unsent) {
			continue
		}
		drift.Stale = true
		for other, stored := range s.entries {
			sendsAll := stored.filter == [sha256.Size]byte{}
			if stored.selectsLike(want) && (sendsAll || other == name && stored.filter == want.filter) {
				unsent = unsent.Difference(stored.writes())
			}
		}
		for w := range unsent {
			drift.Unsent.Insert(w.groupResource())
		}
	}
	return drift
}

// Expressions lists those in the namespaceSelectors of the entries, each once.
func (s *State) Expressions() []metav1.LabelSelectorRequirement {
	var all []metav1.LabelSelectorRequirement
	for _, name := range slices.Sorted(maps.Keys(s.entries)) {
		all = append(all, without(s.entries[name].expressions, all)...)
	}
	return all
}
