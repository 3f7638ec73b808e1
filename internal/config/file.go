package config

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/format"
	"github.com/statute-dev/statute/internal/glob"
	"github.com/statute-dev/statute/internal/presets"
	"github.com/statute-dev/statute/internal/summary"
)

// File is the whole file.
type File struct {
	APIVersion        APIVersion                `json:"apiVersion"`
	Kind              Kind                      `json:"kind"`
	MaxMode           check.Mode                `json:"maxMode"`
	Exempt            glob.Subjects             `json:"exempt"`
	Exceptions        map[string]Exception      `json:"exceptions"`
	Contact           format.Line               `json:"contact,omitempty"`
	Dialects          map[string]health.Dialect `json:"dialects,omitempty"`
	NamespaceSelector Selector                  `json:"namespaceSelector"`
	Audit             Audit                     `json:"audit"`
	Defaults          Defaults                  `json:"defaults"`
	Policies          map[string]PolicySpec     `json:"policies"`
}

// Default enrols nothing.
func (c *File) Default() {
	*c = File{APIVersion: "statute.dev/v1alpha1", Kind: "Config", MaxMode: check.Enforce}
}

// APIVersion is the version of the file's format.
type APIVersion string

// Values lists the versions that can be read.
func (APIVersion) Values() []string { return []string{"statute.dev/v1alpha1"} }

// Kind is the file's kind.
type Kind string

// Values lists the one kind.
func (Kind) Values() []string { return []string{"Config"} }

// Audit widens the decision log.
type Audit struct {
	All bool `json:"all"`
}

// Defaults governs labelled CRDs that no policy matches.
type Defaults struct {
	Rules Rules `json:"rules"`
}

// Validate refuses children, which would have no mode to be guarded in.
func (d *Defaults) Validate() *format.Invalid {
	if len(d.Rules.ChildIdentity.Children) > 0 {
		return &format.Invalid{Field: "rules.childIdentity.children", Reason: "is not allowed in defaults; name children in a policy"}
	}
	return nil
}

// PolicySpec applies rules to CRDs.
type PolicySpec struct {
	Enabled    bool                 `json:"enabled"`
	Preset     Preset               `json:"preset,omitempty"`
	Mode       check.Mode           `json:"mode"`
	Match      []Match              `json:"match" jsonschema:"minItems=1"`
	Namespaces Namespaces           `json:"namespaces"`
	Exempt     glob.Subjects        `json:"exempt"`
	Exceptions map[string]Exception `json:"exceptions"`
	Contact    format.Line          `json:"contact,omitempty"`
	Rules      Rules                `json:"rules"`
}

// Default warns.
func (p *PolicySpec) Default() { *p = PolicySpec{Enabled: true, Mode: check.Warn} }

// Validate refuses a policy that could match nothing.
func (p *PolicySpec) Validate() *format.Invalid {
	if p.Enabled && len(p.Match) == 0 {
		return &format.Invalid{Field: "match", Reason: "is required; list the CRDs' groups, or name a preset"}
	}
	return nil
}

// Preset names an embedded policy.
type Preset string

// Values lists the presets.
func (Preset) Values() []string { return presets.Names() }

// Match selects CRDs by all of its fields.
type Match struct {
	Groups      glob.List `json:"groups,omitempty"`
	Resources   glob.List `json:"resources,omitempty"`
	Categories  []string  `json:"categories,omitempty"`
	CRDSelector *Selector `json:"crdSelector,omitempty"`
}

// Validate refuses an entry that would enrol every CRD by accident.
func (m *Match) Validate() *format.Invalid {
	if len(m.Groups)+len(m.Resources)+len(m.Categories) == 0 && m.CRDSelector == nil {
		return &format.Invalid{Field: "groups", Reason: `is missing, and so is every other field; write groups: ["*"] to match all CRDs`}
	}
	return nil
}

// Selects reports whether a CRD meets all fields of the entry.
func (m Match) Selects(crd summary.CRD) bool {
	inCategory := slices.ContainsFunc(crd.Categories, func(name string) bool { return slices.Contains(m.Categories, name) })
	return m.Groups.Admits(crd.Group) &&
		m.Resources.Admits(crd.Plural) &&
		(len(m.Categories) == 0 || inCategory) &&
		m.Selector().Matches(labels.Set(crd.Labels))
}

// Selector selects everything if the entry has none.
func (m Match) Selector() labels.Selector {
	// It has been validated.
	selector, _ := metav1.LabelSelectorAsSelector(cmp.Or(m.CRDSelector, &Selector{}).Meta())
	return selector
}

// Matches reports whether some entry of match selects a CRD.
func (p PolicySpec) Matches(crd summary.CRD) bool {
	return slices.ContainsFunc(p.Match, func(m Match) bool { return m.Selects(crd) })
}

// Covers is always true for cluster scope, as with a namespaceSelector.
func (p PolicySpec) Covers(namespace string) bool {
	return namespace == "" || p.Namespaces.Include.Admits(namespace) && !p.Namespaces.Exclude.Match(namespace)
}

// Namespaces limits a policy's namespaced objects.
type Namespaces struct {
	Include glob.List `json:"include"`
	Exclude glob.List `json:"exclude"`
}
