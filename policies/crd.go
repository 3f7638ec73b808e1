package policies

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/summary"
	"github.com/statute-dev/statute/internal/text"
	"github.com/statute-dev/statute/policies/rules/governance"
	"github.com/statute-dev/statute/policies/rules/retrofitting"
)

// CRD holds what the rules need to know about a CustomResourceDefinition.
type CRD struct {
	Group, Plural, Kind string
	Namespaced          bool
	// Keeper names what else rewrites or compares the CRD, if anything does.
	Keeper string
	// converts is true behind a conversion webhook.
	converts bool

	categories []string
	labels     map[string]string
	versions   []summary.Version
}

// Describe reduces a CRD to its facts. They are valid for this config only.
func (c *Config) Describe(crd *apiextensionsv1.CustomResourceDefinition) CRD {
	facts := CRD{
		Group:      crd.Spec.Group,
		Plural:     crd.Spec.Names.Plural,
		Kind:       crd.Spec.Names.Kind,
		Namespaced: crd.Spec.Scope != apiextensionsv1.ClusterScoped,
		Keeper:     keeperOf(crd),
		converts:   crd.Spec.Conversion != nil && crd.Spec.Conversion.Strategy == apiextensionsv1.WebhookConverter,
		categories: crd.Spec.Names.Categories,
		labels:     maps.Clone(crd.Labels),
	}
	g := c.govern(facts)
	facts.versions = summary.Of(crd.Spec.Versions, append(g.policy.schemaPaths(), g.kindReader().Paths()...))
	return facts
}

func keeperOf(crd *apiextensionsv1.CustomResourceDefinition) string {
	switch owner := metav1.GetControllerOfNoCopy(crd); {
	case owner != nil:
		return text.Plain(owner.Kind) + " " + text.Plain(owner.Name)
	case metav1.HasLabel(crd.ObjectMeta, "kro.run/owned"):
		return "kro"
	case metav1.HasLabel(crd.ObjectMeta, "olm.operatorframework.io/owner-kind"):
		return "OLM"
	}
	return ""
}

// Marked reports whether some version has the retrofit's mark.
func (crd CRD) Marked() bool { return len(crd.versions) > 0 && crd.versions[0].Retrofit.Marked }

// HasRetrofitLabel is true whatever the value of the label is.
func (crd CRD) HasRetrofitLabel() bool {
	_, has := crd.labels[retrofitting.Label]
	return has
}

// GroupResource names the resource that the CRD defines.
func (crd CRD) GroupResource() schema.GroupResource {
	return schema.GroupResource{Group: crd.Group, Resource: crd.Plural}
}

// ReadsLike reports whether another CRD of the same name has the same facts, but for labels that are not Statute's.
func (crd CRD) ReadsLike(other CRD) bool {
	differs := func(key string) bool { return crd.labels[key] != other.labels[key] }
	return crd.Keeper == other.Keeper && crd.converts == other.converts && reflect.DeepEqual(crd.versions, other.versions) &&
		!differs(retrofitting.TranslateLabel) && !differs(retrofitting.AssumeLabel)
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

// Version has only its name if the CRD lacks it.
func (crd CRD) Version(name string) summary.Version {
	if at := slices.IndexFunc(crd.versions, func(v summary.Version) bool { return v.Name == name }); at >= 0 {
		return crd.versions[at]
	}
	return summary.Version{Name: name}
}

// governed is a CRD, with the policy that governs it or else the defaults.
type governed struct {
	CRD
	config *Config
	policy *policy
	// mode is empty if the CRD is not enrolled.
	mode check.Mode
	// shadowed names the later policies that match too.
	shadowed []string
}

func (c *Config) govern(crd CRD) governed {
	g := governed{CRD: crd, config: c, policy: c.defaults}
	for _, p := range c.policies {
		switch {
		case !matches(p.match, crd):
		case g.mode == "":
			g.policy, g.mode = cmp.Or(p.variants[crd.Plural], p), p.mode
		default:
			g.shadowed = append(g.shadowed, p.name)
		}
	}
	labelled, _ := governance.LabelledMode(crd.labels)
	g.mode = cmp.Or(labelled, g.mode)
	return g
}

func (g governed) enrolled() bool { return g.mode != "" }

func (g governed) matching() governance.Matching {
	return governance.Matching{Policy: g.policy.name, Shadowed: g.shadowed, Labels: g.labels}
}

// modeOf applies the ceilings. For a CRD that is not enrolled, it is the mode that an enforce label would give.
func (g governed) modeOf(options check.Options) check.Mode {
	return cmp.Or(g.mode, check.Enforce).AtMost(g.config.file.MaxMode).AtMost(check.Mode(options.Limit()))
}

func (g governed) target(v summary.Version, subresource string) check.Target {
	generations := &g.policy.rules.ObservedGeneration
	return check.Target{
		Resource:         g.GroupResource().WithVersion(v.Name),
		Subresource:      subresource,
		Schema:           v,
		RequestKey:       g.policy.rules.ReconcileRequest.ActiveKey(),
		Vocabulary:       generations.Vocabulary(),
		Reader:           g.reader(v),
		StampsTop:        g.ruleStamps() && generations.StampsTop(),
		StampsGeneration: g.ruleStamps() && generations.StampsGeneration(),
		Assumes:          g.assumes(v),
	}
}

// ruleStamps reports whether stampFrom takes effect.
func (g governed) ruleStamps() bool {
	generations := &g.policy.rules.ObservedGeneration
	return g.enrolled() && g.policy.has(generations) && g.modeOf(generations) != check.Audit
}

// schemaFinding is a finding about a CRD, with how it is to be decided.
type schemaFinding struct {
	check.Finding
	binding binding
	// index is that of its version, if it has one.
	index int
}

// checkSchema judges a CRD by some rules, and by the retrofit if that is on.
func (g governed) checkSchema(judge check.Judges, enabled []check.Options) []schemaFinding {
	var findings []schemaFinding
	general := binding{policy: g.policy, mode: check.Warn.AtMost(g.config.file.MaxMode)}
	for _, f := range check.Run(g.config.checks, judge, g.matching()) {
		findings = append(findings, schemaFinding{Finding: f, binding: general})
	}
	plans := g.plans()
	for i, v := range g.versions {
		t := g.target(v, "")
		t.Plan = plans[i]
		read := func(options check.Options, mode check.Mode) {
			reader, readsSchema := options.(check.SchemaReader)
			if !readsSchema || !v.Served {
				return
			}
			for _, f := range check.Run(g.config.checks, judge, reader.ReadSchema(t)) {
				f.Version = v.Name
				findings = append(findings, schemaFinding{f, g.binding(options, mode), i})
			}
		}
		for _, options := range enabled {
			if options.Name() != retrofitting.Name {
				read(options, g.modeOf(options))
			}
		}
		if options, mode := g.retrofit(); options != nil {
			read(options, mode.AtMost(g.config.file.MaxMode))
		}
	}
	return findings
}

// activeRules is empty for a CRD that is not enrolled.
func (g governed) activeRules() []check.Options {
	if !g.enrolled() {
		return nil
	}
	return g.policy.enabled
}
