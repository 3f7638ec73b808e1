package policies

import (
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/policies/rule"
)

// Inspector judges one CRD and its objects at rest, whatever their mode.
type Inspector struct{ config.Resource }

// Judge evaluates a request in Enforce, also by the rules that the config does not mention.
func (i Inspector) Judge(r check.Request, rules []rule.Options) (findings []check.Finding) {
	if !i.Policy.Covers(r.Namespace) {
		return nil
	}
	t := targetOf(i.Resource, r.Resource.Version, r.Subresource)
	for _, options := range rules {
		if bound := options.Bind(t); bound != nil {
			findings = append(findings, enforcementOf(i.Resource, options).decide(r, bound.Evaluate(r))...)
		}
	}
	return findings
}
