package policies

import (
	"fmt"
	"maps"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/policies/internal/facts"
	"github.com/statute-dev/statute/policies/internal/rule"
)

// ModeLabel on a CRD enrols it, or overrides its policy's mode.
const ModeLabel = "statute.dev/mode"

// CRD holds what the rules need to know about a CustomResourceDefinition.
type CRD struct {
	Group, Plural, Kind string
	Namespaced          bool

	categories []string
	labels     map[string]string
	versions   []facts.Version
}

// Describe reduces a CRD to its facts. They are valid for this config only.
func (c *Config) Describe(crd *apiextensionsv1.CustomResourceDefinition) CRD {
	described := CRD{
		Group: crd.Spec.Group, Plural: crd.Spec.Names.Plural, Kind: crd.Spec.Names.Kind,
		Namespaced: crd.Spec.Scope != apiextensionsv1.ClusterScoped,
		categories: crd.Spec.Names.Categories, labels: maps.Clone(crd.Labels),
	}
	for _, version := range crd.Spec.Versions {
		described.versions = append(described.versions, facts.Of(version, c.fields))
	}
	return described
}

// GroupResource names the resource that the CRD defines.
func (crd CRD) GroupResource() schema.GroupResource {
	return schema.GroupResource{Group: crd.Group, Resource: crd.Plural}
}

// Versions lists the served versions. The storage version is first if it is served.
func (crd CRD) Versions() []string {
	var names []string
	for _, v := range crd.versions {
		if v.Served && v.Storage {
			names = append([]string{v.Name}, names...)
		} else if v.Served {
			names = append(names, v.Name)
		}
	}
	return names
}

// governance says which policy governs a CRD, if any, and in which mode.
type governance struct {
	policy *policy
	mode   Mode
	// shadowed names the later policies that match too.
	shadowed []string
	// badLabel explains a mode label that is ignored.
	badLabel string
}

func (c *Config) govern(crd CRD) governance {
	var g governance
	for _, p := range c.policies {
		switch {
		case !p.matches(crd):
		case g.policy == nil:
			g.policy, g.mode = p, p.mode
		default:
			g.shadowed = append(g.shadowed, p.name)
		}
	}
	label, labelled := crd.labels[ModeLabel]
	if !labelled {
		return g
	}
	for _, mode := range Audit.Values() {
		if strings.EqualFold(mode, label) {
			if g.mode = Mode(mode); g.policy == nil {
				g.policy = c.defaults
			}
			return g
		}
	}
	g.badLabel = fmt.Sprintf("the label %s=%s is ignored; the nearest valid value is %q",
		ModeLabel, rule.Show(label), strings.ToLower(rule.Nearest(label, Audit.Values())))
	return g
}

func (c *Config) modeOf(policyMode Mode, options rule.Options) Mode {
	return policyMode.AtMost(c.file.MaxMode).AtMost(Mode(options.Limit()))
}

func (p *policy) target(crd CRD, v facts.Version) rule.Target {
	t := rule.Target{Resource: crd.GroupResource().WithVersion(v.Name), Schema: v, Versions: crd.versions}
	t.RequestKey = string(p.rules.ReconcileRequest.Annotation)
	return t
}

// schemaFinding is a rule's finding about one version of a CRD.
type schemaFinding struct {
	rule.SchemaFinding
	options rule.Options
	version string
	// index is the version's place in spec.versions.
	index int
}

func (p *policy) checkSchema(crd CRD) []schemaFinding {
	var findings []schemaFinding
	for i, v := range crd.versions {
		for _, options := range p.enabled {
			if checker, ok := options.(rule.SchemaChecker); ok && v.Served {
				for _, f := range checker.CheckSchema(p.target(crd, v)) {
					findings = append(findings, schemaFinding{f, options, v.Name, i})
				}
			}
		}
	}
	return findings
}
