package policies

import (
	"slices"

	"github.com/statute-dev/statute/policies/internal/fieldpath"
	"github.com/statute-dev/statute/policies/internal/graph"
	"github.com/statute-dev/statute/policies/internal/rule"
)

// DependsOnRule is the rule, among an Enrolment's, that needs Change.Dependencies.
const DependsOnRule = "depends-on"

// Graph indexes the dependencies among the objects of one resource.
type Graph = graph.Graph

// Node is an object in a Graph.
type Node = graph.Node

// Conventions are the keys and fields that a CRD's operator uses.
type Conventions struct {
	// RequestKey is empty if no annotation asks the operator to reconcile.
	RequestKey string
	Companions []string
	// HandledField is where the operator acknowledges a request.
	HandledField []string
	// Acknowledges lists the versions that can store HandledField.
	Acknowledges []string

	IdentityLabels, IdentityAnnotations []string

	// Covers reports whether the policy applies in a namespace.
	Covers func(namespace string) bool

	// DependsOnPath is spec.dependsOn unless the policy has another path.
	DependsOnPath string
	// ChecksDependencies is false only if the policy disables the depends-on rule.
	ChecksDependencies bool
	// Node reads an object's edges from DependsOnPath.
	Node func(namespace string, object map[string]any) Node
}

// Conventions returns those of the CRD's policy, or else the default ones.
func (c *Config) Conventions(crd CRD) Conventions {
	p := c.govern(crd).policy
	if p == nil {
		p = c.defaults
	}
	return p.conventions(crd)
}

// PolicyConventions returns those of the policy that an Enrolment names.
func (c *Config) PolicyConventions(name string) Conventions {
	if i := slices.IndexFunc(c.policies, func(p *policy) bool { return p.name == name }); i >= 0 {
		return c.policies[i].conventions(CRD{})
	}
	return c.defaults.conventions(CRD{})
}

func (p *policy) conventions(crd CRD) Conventions {
	request, identity := &p.rules.ReconcileRequest, &p.rules.ChildIdentity
	edges := p.edges()
	conventions := Conventions{
		RequestKey: string(request.Annotation), Companions: texts(request.Companions), Covers: p.covers,
		DependsOnPath: string(edges.Path), ChecksDependencies: edges.Limit() != rule.Disabled, Node: edges.Node,
	}
	if request.HandledField != "" {
		conventions.HandledField = fieldpath.Parse(string(request.HandledField))
	}
	for _, v := range crd.versions {
		if conventions.HandledField != nil && v.CanHold(conventions.HandledField) {
			conventions.Acknowledges = append(conventions.Acknowledges, v.Name)
		}
	}
	if p.has(identity) {
		conventions.IdentityLabels, conventions.IdentityAnnotations = texts(identity.Labels), texts(identity.Annotations)
	}
	return conventions
}

func texts[S ~string](items []S) []string {
	var out []string
	for _, item := range items {
		out = append(out, string(item))
	}
	return out
}
