package policies

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/policies/internal/rule"
)

// Snapshot is a config joined with the CRDs that exist.
type Snapshot struct {
	config   *Config
	excluded []string
	bindings map[target][]binding
	enrolled []Enrolment
	notices  []string
}

// target is what a webhook's rule names. Its version is anyVersion for a
// child about which nothing is known.
type target struct {
	resource    schema.GroupVersionResource
	subresource string
}

const anyVersion = "*"

// binding is one rule of one policy at work on a target.
type binding struct {
	policy *policy
	name   string
	mode   Mode
	rule   rule.Rule
	// child is true if the target is one of the policy's children.
	child bool
}

// Enrolment says how a resource is governed.
type Enrolment struct {
	Resource schema.GroupResource
	Policy   string
	Mode     Mode
	// Child is true if the resource is guarded as one of the policy's children.
	Child bool
	// Rules are active on at least one served version.
	Rules    []string
	Inactive []Inactive
}

// Inactive says why a rule cannot work.
type Inactive struct {
	Rule string `json:"rule"`
	// Version is empty if all versions are affected.
	Version string `json:"version,omitempty"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

// Snapshot joins the config with CRDs. Writes in the excluded namespaces are never judged.
func (c *Config) Snapshot(crds []CRD, excludedNamespaces []string) *Snapshot {
	s := &Snapshot{config: c, excluded: excludedNamespaces, bindings: map[target][]binding{}}
	known := make(map[schema.GroupResource]CRD, len(crds))
	for _, crd := range crds {
		known[crd.GroupResource()] = crd
	}
	governors := map[schema.GroupResource]*policy{}
	for resource, crd := range known {
		g := c.govern(crd)
		if g.badLabel != "" {
			s.notices = append(s.notices, resource.String()+": "+g.badLabel)
		}
		if g.shadowed != nil {
			s.notices = append(s.notices, fmt.Sprintf("%s: several policies match; %q governs it, and not %q", resource, g.policy.name, g.shadowed))
		}
		if g.policy != nil {
			governors[resource] = g.policy
			s.enrol(crd, g)
		}
	}
	for _, p := range c.policies {
		if identity := &p.rules.ChildIdentity; p.has(identity) {
			for _, resource := range identity.Resources() {
				if governors[resource] != p {
					s.guard(p, resource, known[resource])
				}
			}
		}
	}
	slices.Sort(s.notices)
	slices.SortStableFunc(s.enrolled, func(a, b Enrolment) int {
		return cmp.Or(cmp.Compare(a.Resource.Group, b.Resource.Group), cmp.Compare(a.Resource.Resource, b.Resource.Resource))
	})
	return s
}

func (s *Snapshot) enrol(crd CRD, g governance) {
	p := g.policy
	e := Enrolment{Resource: crd.GroupResource(), Policy: p.name, Mode: g.mode.AtMost(s.config.file.MaxMode)}
	for _, options := range p.enabled {
		for _, v := range crd.versions {
			for _, subresource := range []string{"", "status"} {
				t := p.target(crd, v)
				if t.Subresource = subresource; v.Served {
					s.bind(&e, t, options, binding{policy: p, mode: g.mode})
				}
			}
		}
	}
	for _, f := range p.checkSchema(crd) {
		if f.Disables {
			e.Inactive = append(e.Inactive, Inactive{Rule: f.options.Name(), Version: f.version, Reason: f.Check, Message: f.Message})
		}
	}
	s.enrolled = append(s.enrolled, e)
}

// guard binds a policy's child. Its crd is empty for a built-in or absent resource.
func (s *Snapshot) guard(p *policy, resource schema.GroupResource, crd CRD) {
	e := Enrolment{Resource: resource, Policy: p.name, Mode: p.mode.AtMost(s.config.file.MaxMode), Child: true}
	versions, subresources := crd.Versions(), []string{""}
	if crd.versions == nil {
		versions, subresources = builtinVersions(resource.Group), builtinSubresources(resource)
	}
	for _, version := range versions {
		for _, subresource := range subresources {
			t := rule.Target{Resource: resource.WithVersion(version), Subresource: subresource, Versions: crd.versions}
			s.bind(&e, t, &p.rules.ChildIdentity, binding{policy: p, mode: p.mode, child: true})
		}
	}
	s.enrolled = append(s.enrolled, e)
}

func (s *Snapshot) bind(e *Enrolment, t rule.Target, options rule.Options, b binding) {
	if b.rule = options.Bind(t); b.rule == nil {
		return
	}
	b.name, b.mode = options.Name(), s.config.modeOf(b.mode, options)
	key := target{t.Resource, t.Subresource}
	s.bindings[key] = append(s.bindings[key], b)
	if !slices.Contains(e.Rules, b.name) {
		e.Rules = append(e.Rules, b.name)
	}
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

// Config returns the config that the snapshot was made from.
func (s *Snapshot) Config() *Config { return s.config }

// ExcludedNamespaces lists the namespaces that are never judged.
func (s *Snapshot) ExcludedNamespaces() []string { return slices.Clone(s.excluded) }

// Enrolments lists the governed resources in order. A resource appears once
// for its own policy and once for each policy that guards it as a child.
func (s *Snapshot) Enrolments() []Enrolment { return slices.Clone(s.enrolled) }

// Notices lists what an operator should know about how CRDs were matched.
func (s *Snapshot) Notices() []string { return slices.Clone(s.notices) }
