package policies

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/policies/filters"
	"github.com/statute-dev/statute/policies/rules"
	"github.com/statute-dev/statute/policies/rules/retrofitting"
)

// Snapshot is a config joined with the CRDs that exist. Nothing in it may be changed.
type Snapshot struct {
	Config *Config
	CRDs   []CRD
	// Enrolments has a resource once for its own policy, and once for each policy that guards it as a child.
	Enrolments []Enrolment
	// Retrofits are the CRDs that have the retrofit or should.
	Retrofits []Retrofit
	// Notices are what an operator should know about how CRDs were matched.
	Notices []string
	// Routes compiles the filters once.
	Routes func() []Route

	excluded []string
	bindings map[target][]binding
	// builtIn has the children that have no CRD.
	builtIn map[schema.GroupResource]bool
}

// target is what a webhook's rule names. Its version is anyVersion for a
// child about which nothing is known.
type target struct {
	resource    schema.GroupVersionResource
	subresource string
}

const anyVersion = "*"

// Enrolment says how a resource is governed.
type Enrolment struct {
	Resource schema.GroupResource
	Policy   string
	Mode     check.Mode
	// Child is true if the resource is guarded as one of the policy's children.
	Child bool
	// Rules are active on at least one served version, and Modes has the mode in which each runs.
	Rules    []string
	Modes    map[string]check.Mode
	Reach    Reach
	Inactive []Inactive
	// Exceptions names those in force that can cover the resource.
	Exceptions []string
	// Notices are what an operator should know about how it was matched.
	Notices []string
}

// Reach says in which namespaces a resource is judged. The lists hold globs.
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

// Snapshot joins the config with CRDs. Writes in the excluded namespaces are never judged.
func (c *Config) Snapshot(crds []CRD, excludedNamespaces []string) *Snapshot {
	s := c.emptySnapshot(excludedNamespaces)
	s.CRDs = crds
	known := make(map[schema.GroupResource]governed, len(crds))
	for _, crd := range crds {
		known[crd.GroupResource()] = c.govern(crd)
	}
	for _, g := range known {
		e := s.enrol(g, g.activeRules())
		if g.enrolled() {
			s.Enrolments = append(s.Enrolments, e)
		}
		for _, notice := range e.Notices {
			s.Notices = append(s.Notices, e.Resource.String()+": "+notice)
		}
		if r, concerned := g.retrofitState(); concerned {
			s.Retrofits = append(s.Retrofits, r)
		}
	}
	for _, p := range c.policies {
		for _, resource := range p.rules.ChildIdentity.Resources() {
			own := known[resource].policy
			if p.has(&p.rules.ChildIdentity) && (own == nil || own.name != p.name) {
				s.Enrolments = append(s.Enrolments, s.guard(p, resource, known[resource].CRD))
			}
		}
	}
	slices.Sort(s.Notices)
	slices.SortStableFunc(s.Enrolments, func(a, b Enrolment) int { return compareResources(a.Resource, b.Resource) })
	slices.SortFunc(s.Retrofits, func(a, b Retrofit) int { return compareResources(a.CRD.GroupResource(), b.CRD.GroupResource()) })
	return s
}

func (c *Config) emptySnapshot(excluded []string) *Snapshot {
	s := &Snapshot{Config: c, excluded: excluded, bindings: map[target][]binding{}, builtIn: map[schema.GroupResource]bool{}}
	s.Routes = sync.OnceValue(s.compileRoutes)
	return s
}

func compareResources(a, b schema.GroupResource) int {
	return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Resource, b.Resource))
}

func (s *Snapshot) newEnrolment(p *policy, resource schema.GroupResource, mode check.Mode) Enrolment {
	e := Enrolment{Resource: resource, Policy: p.name, Mode: mode.AtMost(s.Config.file.MaxMode), Modes: map[string]check.Mode{}}
	e.Reach = Reach{
		Included: p.namespaces.Include.Strings(),
		Excluded: append(p.namespaces.Exclude.Strings(), s.outOfReach(s.builtIn[resource])...),
		Selector: strings.TrimPrefix(metav1.FormatLabelSelector(s.Config.NamespaceSelector()), "<none>"),
	}
	for _, one := range p.exceptions {
		if one.Resources.Admits(resource.String()) {
			e.Exceptions = append(e.Exceptions, one.Name)
		}
	}
	return e
}

func (s *Snapshot) enrol(g governed, enabled []check.Options) Enrolment {
	e := s.newEnrolment(g.policy, g.GroupResource(), g.mode)
	for _, name := range g.Versions() {
		main, status := g.target(g.Version(name), ""), g.target(g.Version(name), "status")
		for _, options := range enabled {
			b := g.binding(options, g.modeOf(options))
			s.bind(&e, main, b, options.Bind(main))
			s.bind(&e, status, b, options.Bind(status))
		}
		if g.enrolled() && s.Config.file.Audit.All {
			s.watch(main, g.policy)
			s.watch(status, g.policy)
		}
		s.bind(&e, status, binding{policy: g.policy, rule: retrofitting.Name, mode: check.Warn}, retrofitting.Stamper(status))
	}
	for _, f := range g.checkSchema(check.Scan, enabled) {
		switch {
		case f.Version == "":
			e.Notices = append(e.Notices, f.Check+": "+f.Message)
		case f.Disables != "":
			e.Inactive = append(e.Inactive, Inactive{Rule: f.Disables, Version: f.Version, Reason: f.Check, Message: f.Message})
		}
	}
	slices.SortStableFunc(e.Rules, rules.Compare)
	return e
}

// watch lets audit.all log the writes to a target on which no rule can work.
func (s *Snapshot) watch(t check.Target, p *policy) {
	key := target{t.Resource, t.Subresource}
	if s.bindings[key] == nil && (t.Subresource == "" || t.IsStatus()) {
		s.bindings[key] = []binding{{policy: p, rule: filters.Watch, mode: check.Audit, reader: check.NoFacts{}}}
	}
}

// guard binds a policy's child. Its crd is empty for a built-in or absent resource.
func (s *Snapshot) guard(p *policy, resource schema.GroupResource, crd CRD) Enrolment {
	s.builtIn[resource] = crd.versions == nil
	e := s.newEnrolment(p, resource, p.mode)
	e.Child = true
	identity := &p.rules.ChildIdentity
	b := p.binding(identity, e.Mode.AtMost(check.Mode(identity.Limit())))
	b.child = true
	versions, subresources := crd.Versions(), []string{""}
	if crd.versions == nil {
		versions, subresources = builtinVersions(resource.Group), builtinSubresources(resource)
	}
	for _, version := range versions {
		for _, subresource := range subresources {
			t := check.Target{Resource: resource.WithVersion(version), Subresource: subresource, Schema: crd.Version(version)}
			s.bind(&e, t, b, identity.Bind(t))
		}
	}
	return e
}

// bind keeps a CRD's own rules in the order of their edits, and the policies that guard it as a child after them.
func (s *Snapshot) bind(e *Enrolment, t check.Target, b binding, reader check.Reader) {
	if reader == nil {
		return
	}
	b.reader = reader
	key := target{t.Resource, t.Subresource}
	s.bindings[key] = append(s.bindings[key], b)
	if b.stamps() {
		slices.SortStableFunc(s.bindings[key], func(x, y binding) int { return rules.Compare(x.rule, y.rule) })
	}
	if !slices.Contains(e.Rules, b.rule) {
		e.Rules = append(e.Rules, b.rule)
		e.Modes[b.rule] = b.mode
	}
}
