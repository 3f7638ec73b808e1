package policies

import (
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/summary"
	"github.com/statute-dev/statute/policies/rule"
)

// addChildren binds the resources that a policy guards beside its own CRDs.
func (s *Snapshot) addChildren(p *config.Policy, known map[schema.GroupResource]config.Resource) {
	if !p.Rules.ChildIdentity.IsEnabled() {
		return
	}
	for _, name := range p.Rules.ChildIdentity.Resources() {
		own, hasCRD := known[name]
		if hasCRD && own.Policy.Name == p.Name {
			continue
		}
		s.builtIn[name] = !hasCRD
		child := s.Config.Child(p.Name, name)
		bindings := childBindings(child, own.CRD)
		for at, bound := range bindings {
			s.bindings[at] = append(s.bindings[at], bound...)
		}
		e := enrolmentOf(child, bindings, s.OutOfReach(!hasCRD))
		e.Child = true
		s.Enrolments = append(s.Enrolments, e)
	}
}

// childBindings takes an empty CRD for a built-in or absent resource.
func childBindings(child config.Resource, crd summary.CRD) map[endpoint][]binding {
	versions, subresources := crd.Versions(), []string{""}
	if crd.Schemas == nil {
		versions, subresources = builtinVersions(child.Group), builtinSubresources(child.GroupResource())
	}
	identity := &child.Policy.Rules.ChildIdentity
	bindings := map[endpoint][]binding{}
	for _, version := range versions {
		for _, subresource := range subresources {
			t := rule.Target{Resource: child.GroupResource().WithVersion(version), Subresource: subresource, Schema: crd.Version(version)}
			if bound := identity.Bind(t); bound != nil {
				bindings[endpoint{t.Resource, subresource}] = []binding{{enforcement: enforcementOf(child, identity), Bound: bound, rule: identity.Name(), child: true}}
			}
		}
	}
	return bindings
}

func builtinVersions(group string) []string {
	switch group {
	case "", "apps", "batch", "policy", "networking.k8s.io", "rbac.authorization.k8s.io", "discovery.k8s.io", "apiextensions.k8s.io":
		return []string{"v1"}
	case "autoscaling":
		return []string{"v1", "v2"}
	}
	// The rule reads only metadata, which is the same in every version.
	return []string{anyVersion}
}

// builtinSubresources lists the ways in which a built-in kind's labels can be changed.
func builtinSubresources(resource schema.GroupResource) []string {
	switch name := resource.String(); {
	case name == "namespaces":
		return []string{"", "status", "finalize"}
	case name == "configmaps", name == "secrets", name == "serviceaccounts", strings.HasSuffix(name, ".rbac.authorization.k8s.io"):
		return []string{""}
	}
	return []string{"", "status"}
}
