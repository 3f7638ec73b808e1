package policies

import (
	"slices"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/policies/rule"
)

// Evaluate returns what the rules find in a request. It finds nothing for a resource that the snapshot does not know.
func (s *Snapshot) Evaluate(r check.Request) (findings []check.Finding) {
	for _, b := range s.bindingsFor(r) {
		if s.covers(b, r) {
			findings = append(findings, b.decide(r, b.Evaluate(r))...)
		}
	}
	return findings
}

// Preview returns what some rules would find in a request under Enforce, whatever the CRD's mode is.
func Preview(crd config.Resource, rules []rule.Options, r check.Request) (findings []check.Finding) {
	if !crd.Policy.Covers(r.Namespace) {
		return nil
	}
	target := targetOf(crd, r.Resource.Version, r.Subresource)
	for _, options := range rules {
		if bound := options.Bind(target); bound != nil {
			findings = append(findings, enforcementOf(crd, options).decide(r, bound.Evaluate(r))...)
		}
	}
	return findings
}

// Edits returns what one rule would change in a request, which is not modified.
func (s *Snapshot) Edits(name string, r check.Request) (edits []Edit) {
	for _, b := range s.bindingsFor(r) {
		if b.rule != name || !s.covers(b, r) {
			continue
		}
		edits = NewEdits(b.policy.Name, name, b.mode, b.Edit(r))
		if b.policy.Exempt.Match(r.User, r.Groups) {
			for i := range edits {
				edits[i].Applied, edits[i].exempt = false, true
			}
		}
	}
	return edits
}

// Governs reports whether the request's resource is sent to Statute for some policy.
func (s *Snapshot) Governs(r check.Request) bool {
	_, isWatched := s.watched[endpoint{r.Resource, r.Subresource}]
	return isWatched || s.bindingsFor(r) != nil
}

func (s *Snapshot) bindingsFor(r check.Request) []binding {
	if bound, ok := s.bindings[endpoint{r.Resource, r.Subresource}]; ok {
		return bound
	}
	return s.bindings[endpoint{r.Resource.GroupResource().WithVersion(anyVersion), r.Subresource}]
}

func (s *Snapshot) covers(b binding, r check.Request) bool {
	return b.policy.Covers(r.Namespace) && !slices.Contains(s.OutOfReach(s.builtIn[r.Resource.GroupResource()]), r.Namespace)
}
