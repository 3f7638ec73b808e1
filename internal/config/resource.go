package config

import (
	"cmp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/internal/summary"
	"github.com/statute-dev/statute/retrofit"
)

// ModeLabel on a CRD enrols it, or overrides its policy's mode.
const ModeLabel = "statute.dev/mode"

// LabelledMode is empty unless a CRD's labels name one.
func LabelledMode(labels map[string]string) check.Mode {
	for _, mode := range check.Audit.Values() {
		if strings.EqualFold(mode, labels[ModeLabel]) {
			return check.Mode(mode)
		}
	}
	return ""
}

// Resource is a CRD, with the policy that governs it or else the defaults.
type Resource struct {
	summary.CRD
	Config *Config
	Policy *Policy
	// Mode is empty if the CRD is not enrolled. It does not heed maxMode.
	Mode check.Mode
	// Shadowed names the later policies that match too.
	Shadowed []string
}

// Resource finds the policy of a CRD.
func (c *Config) Resource(crd summary.CRD) Resource {
	r := Resource{CRD: crd, Config: c, Policy: c.ForLabelled}
	for _, p := range c.Active {
		switch {
		case !p.Matches(crd):
		case r.Mode == "":
			r.Policy, r.Mode = cmp.Or(p.variants[crd.Plural], p), p.Mode
		default:
			r.Shadowed = append(r.Shadowed, p.Name)
		}
	}
	r.Mode = cmp.Or(LabelledMode(crd.Labels), r.Mode)
	return r
}

// Child is a resource that a policy guards as one of its children. No label gives it another mode.
func (c *Config) Child(policy string, name schema.GroupResource) Resource {
	p := c.Named(policy)
	return Resource{CRD: summary.CRD{Group: name.Group, Plural: name.Resource}, Config: c, Policy: p, Mode: p.Mode}
}

// Describe keeps of a CRD's schemas only the fields that this config asks about.
func (c *Config) Describe(definition *apiextensionsv1.CustomResourceDefinition) Resource {
	r := c.Resource(summary.WithoutSchemas(definition))
	r.Schemas = summary.Of(definition.Spec.Versions, slices.Concat(r.Policy.Rules.SchemaPaths(), r.Health("").Paths()))
	return r
}

// DescribeObject is Describe for an unstructured CRD.
func (c *Config) DescribeObject(object map[string]any) (Resource, error) {
	var definition apiextensionsv1.CustomResourceDefinition
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object, &definition); err != nil {
		return Resource{}, err
	}
	return c.Describe(&definition), nil
}

// IsEnrolled reports whether a policy or a label has switched Statute on for the CRD.
func (r Resource) IsEnrolled() bool { return r.Mode != "" }

// ModeUnder applies maxMode and a rule's own mode. For a CRD that is not enrolled, it is what an enforce label would give.
func (r Resource) ModeUnder(limit check.Ceiling) check.Mode {
	return cmp.Or(r.Mode, check.Enforce).AtMost(r.Config.MaxMode).AtMost(check.Mode(limit))
}

// Status returns what reads the status writes of one version for admission.
func (r Resource) Status(version string) status.Reader {
	v := r.Version(version)
	return status.Reader{Lists: v.Lists, Vocabulary: r.Policy.Rules.ObservedGeneration.Vocabulary(), Retrofitted: v.Retrofit.IsRecorded}
}

// Retrofit returns what the retrofit needs to know.
func (r Resource) Retrofit() retrofit.Setup {
	setup := retrofit.Setup{CRD: r.CRD, Policy: r.Policy.Name, Options: r.Policy.Rules.Retrofit, Health: r.Health, Status: r.Status}
	if !r.IsEnrolled() {
		return setup
	}
	setup.EnrolledMode = r.Mode.AtMost(r.Config.MaxMode)
	if generations := &r.Policy.Rules.ObservedGeneration; generations.IsEnabled() && r.ModeUnder(generations.Limit()) != check.Audit {
		setup.StampFromSetsStatus, setup.StampFromAssumes = generations.SetsObserved(), generations.SetsGeneration()
	}
	return setup
}

// Excuse names, in each finding about a stored object or a manifest, the policy and the exception that covers it.
func (r Resource) Excuse(namespace, name string, findings ...check.Finding) []check.Finding {
	about := check.Request{Resource: r.GroupResource().WithVersion(""), Namespace: namespace, Name: name, AtRest: true}
	for i := range findings {
		f := &findings[i]
		f.Policy = r.Policy.Name
		if e, found := r.Policy.ExcuseOf(f.Check, about); found {
			f.Exception = e.Name
		}
		if f.Exception != "" && f.Severity == check.Error {
			f.Severity = check.Warning
		}
	}
	return findings
}
