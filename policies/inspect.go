package policies

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/policies/internal/facts"
	"github.com/statute-dev/statute/policies/internal/fieldpath"
	"github.com/statute-dev/statute/policies/internal/rule"
)

// Severity ranks a Remark.
type Severity string

// An error is what Enforce would deny. A hint is advice.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
	SeverityHint    Severity = "hint"
)

// Remark is a finding about a CRD or an object at rest.
type Remark struct {
	Check, Path, Message string
	Severity             Severity
	// Version is set for a finding about a CRD's schema.
	Version string
	// Pending is set if the state is a fault only when it lasts. It changes
	// when the controller makes progress.
	Pending string
}

func remark(f rule.Finding) Remark {
	r := Remark{Check: f.Check, Path: f.Path, Message: f.Message, Pending: f.Pending, Severity: SeverityError}
	switch {
	case f.Check == "spec-trigger/vendor":
		r.Severity = SeverityHint
	case f.Advisory:
		r.Severity = SeverityWarning
	}
	return r
}

// Inspector judges one CRD and its objects at rest, whatever their mode.
// A CRD that no policy matches is judged by the default rules.
// Dependencies concern several objects, and are left to the caller.
type Inspector struct {
	config     *Config
	enrolled   bool
	crd        CRD
	governance governance
}

// Inspector returns the inspector for a CRD.
func (c *Config) Inspector(crd CRD) Inspector {
	g := c.govern(crd)
	enrolled := g.policy != nil
	if !enrolled {
		g.policy = c.defaults
	}
	return Inspector{c, enrolled, crd, g}
}

// Enrolment says how the CRD is governed. If it is not, Policy and Mode are
// empty, and the rules are those that a label would switch on.
func (i Inspector) Enrolment() Enrolment {
	s := &Snapshot{config: i.config, bindings: map[target][]binding{}}
	s.enrol(i.crd, i.governance)
	e := s.enrolled[0]
	if !i.enrolled {
		e.Policy, e.Mode = "", ""
	}
	return e
}

// Schema judges each served version.
func (i Inspector) Schema() []Remark {
	var remarks []Remark
	if i.governance.badLabel != "" {
		remarks = append(remarks, remark(badLabelFinding(i.governance)))
	}
	for _, f := range i.governance.policy.checkSchema(i.crd) {
		r := remark(f.Finding)
		if r.Version = f.version; f.Hint {
			r.Severity = SeverityHint
		}
		remarks = append(remarks, r)
	}
	return remarks
}

// Slotless lists, for a version that declares status without any slot, the
// objects that could take one. A path has "[]" for a list's items.
func (i Inspector) Slotless(version string) [][]string {
	v := i.version(version)
	if !v.Served || !v.StatusDeclared || v.HasSlot() {
		return nil
	}
	parents := [][]string{{"status"}}
	for _, l := range v.Lists {
		parents = append(parents, l.Path.Child(fieldpath.Each))
	}
	return parents
}

func (i Inspector) version(name string) facts.Version {
	if at := slices.IndexFunc(i.crd.versions, func(v facts.Version) bool { return v.Name == name }); at >= 0 {
		return i.crd.versions[at]
	}
	return facts.Version{Name: name}
}

// Stored judges an object in a cluster: its status, and what creating it again would meet.
func (i Inspector) Stored(version, namespace string, object map[string]any) []Remark {
	// A companion stays behind after each plain request, so at rest it means nothing.
	return slices.DeleteFunc(i.object(version, namespace, object, "", "status"),
		func(r Remark) bool { return r.Check == "reconcile-request/companion" })
}

// Manifest judges an object that is yet to be applied. Its status is ignored.
func (i Inspector) Manifest(version, namespace string, object map[string]any) []Remark {
	return slices.DeleteFunc(i.object(version, namespace, object, ""), func(r Remark) bool { return r.Pending != "" })
}

func (i Inspector) object(version, namespace string, object map[string]any, subresources ...string) []Remark {
	p := i.governance.policy
	if !p.covers(namespace) {
		return nil
	}
	t := p.target(i.crd, i.version(version))
	c := Change{
		Resource: schema.GroupVersionResource{Group: i.crd.Group, Version: version, Resource: i.crd.Plural},
		Name:     rule.Text(object, "metadata", "name"), Namespace: namespace, Object: object,
	}
	var findings []rule.Finding
	for _, t.Subresource = range subresources {
		for _, options := range p.enabled {
			bound := options.Bind(t)
			if inspector, ok := bound.(rule.Inspector); ok {
				findings = append(findings, inspector.Inspect(c)...)
			}
			if bound != nil && t.Subresource == "" && options.Name() != DependsOnRule {
				edited := c
				edited.Object = withEdits(object, bound.Edit(c))
				findings = append(findings, bound.Check(edited)...)
			}
		}
	}
	remarks := make([]Remark, len(findings))
	for n, f := range findings {
		remarks[n] = remark(f)
	}
	return remarks
}
