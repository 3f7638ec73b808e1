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

// operationOn is one kind of write that a webhook's rules name.
type operationOn struct {
	operation registrationv1.OperationType
	resource  schema.GroupVersionResource
}

// gist is what is kept of a webhook. It lacks the CA bundle.
type gist struct {
	// reach stands for where it sends writes and for its selectors, apart from the namespaces' expressions.
	reach [sha256.Size]byte
	// condition is zero if it has none.
	condition   [sha256.Size]byte
	failsClosed bool
	expressions []metav1.LabelSelectorRequirement
	rules       []registrationv1.RuleWithOperations
}

func gistOf(e Webhook) gist {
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
		g.condition = sha256.Sum256(fmt.Append(nil, e.MatchConditions))
	}
	for _, rule := range e.Rules {
		if ptr.Deref(rule.Scope, registrationv1.AllScopes) == registrationv1.AllScopes {
			g.rules = append(g.rules, rule)
		}
	}
	return g
}

// writes spells the rules out. That takes ten times their room, so it is not kept.
func (g gist) writes() sets.Set[operationOn] {
	all := sets.New[operationOn]()
	for _, rule := range g.rules {
		for _, operation := range rule.Operations {
			for _, group := range rule.APIGroups {
				for _, version := range rule.APIVersions {
					for _, resource := range rule.Resources {
						all.Insert(operationOn{operation, schema.GroupVersionResource{Group: group, Version: version, Resource: resource}})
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

func (w operationOn) groupResource() schema.GroupResource {
	plural, _, _ := strings.Cut(w.resource.Resource, "/")
	return schema.GroupResource{Group: w.resource.Group, Resource: plural}
}

// Drift is how stored webhooks differ from those that the config and the CRDs call for.
type Drift struct {
	Stale bool
	// Unsent has the resources of which some write may not be sent.
	Unsent sets.Set[schema.GroupResource]
}

// Wanted returns the state that a configuration would have once it is stored.
func Wanted(config Configuration) *Stored { return stateOf(config) }

// DriftFrom compares a stored state with a wanted one.
func (s *Stored) DriftFrom(wanted *Stored) Drift {
	drift := Drift{Unsent: sets.New[schema.GroupResource]()}
	for name, stored := range s.webhooks {
		// A retired webhook has no rules.
		if _, isWanted := wanted.webhooks[name]; !isWanted && len(stored.rules) > 0 {
			drift.Stale = true
		}
	}
	for name, want := range wanted.webhooks {
		own, unsent := s.webhooks[name], want.writes()
		if own.selectsLike(want) && own.condition == want.condition && own.failsClosed == want.failsClosed && own.writes().Equal(unsent) {
			continue
		}
		drift.Stale = true
		for other, stored := range s.webhooks {
			sendsAll := stored.condition == [sha256.Size]byte{}
			if stored.selectsLike(want) && (sendsAll || other == name && stored.condition == want.condition) {
				unsent = unsent.Difference(stored.writes())
			}
		}
		for w := range unsent {
			drift.Unsent.Insert(w.groupResource())
		}
	}
	return drift
}

// Expressions lists those in the namespaceSelectors of the webhooks, each once.
func (s *Stored) Expressions() []metav1.LabelSelectorRequirement {
	var all []metav1.LabelSelectorRequirement
	for _, name := range slices.Sorted(maps.Keys(s.webhooks)) {
		all = append(all, without(s.webhooks[name].expressions, all)...)
	}
	return all
}
