package policies

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/policies/childidentity"
	"github.com/statute-dev/statute/policies/conditions"
	"github.com/statute-dev/statute/policies/dependson"
	"github.com/statute-dev/statute/policies/rules"
	"github.com/statute-dev/statute/policies/statuschurn"
)

// Inspector judges one CRD and its objects at rest, whatever their mode.
type Inspector struct{ config.Resource }

// Links judges an object's place among the others.
func (i Inspector) Links(object types.NamespacedName, links dependson.Links) []check.Finding {
	edges := i.Policy.Rules.Edges()
	if !edges.IsEnabled() || !i.Policy.Covers(object.Namespace) {
		return nil
	}
	links.Unsure = links.Unsure || i.Policy.Rules.DependsOn == nil
	return i.Excuse(object.Namespace, object.Name, check.Run(rules.Checks(), check.Scan, edges.ReadLinks(object, links))...)
}

// Census returns a function that judges the identity of each stored object against those before it.
func (i Inspector) Census() func(metav1.Object) []check.Finding {
	var ownerKeys []string
	for _, o := range config.Operators() {
		ownerKeys = append(ownerKeys, o.OwnerKeys...)
	}
	identity := &i.Policy.Rules.ChildIdentity
	census := childidentity.NewCensus(identity, ownerKeys)
	return func(o metav1.Object) []check.Finding {
		if !identity.IsEnabled() {
			return nil
		}
		return i.Excuse(o.GetNamespace(), o.GetName(), check.Run(rules.Checks(), check.Scan, census.Read(o))...)
	}
}

// Judge evaluates a request in Enforce, also by the rules that the config does not mention.
func (i Inspector) Judge(judge check.Judges, r check.Request) (findings []check.Finding) {
	if !i.Policy.Covers(r.Namespace) {
		return nil
	}
	t := targetOf(i.Resource, r.Resource.Version, r.Subresource)
	t.AtRest, t.Reader = r.AtRest, i.Health(r.Resource.Version)
	enabled := i.Policy.Rules.Enabled()
	for n, options := range slices.Concat(enabled, implied(&i.Policy.Rules)) {
		t.Implied = r.AtRest && n >= len(enabled)
		if reader := options.Bind(t); reader != nil {
			findings = append(findings, enforcementOf(i.Resource, options).decide(r, check.Run(rules.Checks(), judge, reader.Read(r)))...)
		}
	}
	return findings
}

func implied(s *config.Rules) (implied []check.Options) {
	capped := check.Limited{Mode: check.Ceiling(check.Warn)}
	if s.Conditions == nil {
		implied = append(implied, &conditions.Options{Limited: capped})
	}
	if s.StatusChurn == nil {
		var churn statuschurn.Options
		churn.Default()
		implied = append(implied, &churn)
	}
	if s.DependsOn == nil {
		edges := s.Edges()
		edges.Limited = capped
		implied = append(implied, edges)
	}
	return implied
}
