// Package config reads Statute's config strictly, with presets and defaults expanded.
package config

import (
	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/format"
	"github.com/statute-dev/statute/internal/glob"
	"github.com/statute-dev/statute/internal/presets"
	"github.com/statute-dev/statute/policies/exception"
	"github.com/statute-dev/statute/policies/rules"
)

// Config is the whole file.
type Config struct {
	APIVersion        APIVersion                `json:"apiVersion"`
	Kind              Kind                      `json:"kind"`
	MaxMode           check.Mode                `json:"maxMode"`
	Exempt            glob.Subjects             `json:"exempt"`
	Exceptions        Exceptions                `json:"exceptions"`
	Contact           format.Line               `json:"contact,omitempty"`
	Dialects          map[string]health.Dialect `json:"dialects,omitempty"`
	NamespaceSelector Selector                  `json:"namespaceSelector"`
	Audit             Audit                     `json:"audit"`
	Defaults          Defaults                  `json:"defaults"`
	Policies          map[string]Policy         `json:"policies"`
}

// Default enrols nothing.
func (c *Config) Default() {
	*c = Config{APIVersion: "statute.dev/v1alpha1", Kind: "Config", MaxMode: check.Enforce}
}

// APIVersion is the version of the file's format.
type APIVersion string

// Values lists the versions that can be read.
func (APIVersion) Values() []string { return []string{"statute.dev/v1alpha1"} }

// Kind is the file's kind.
type Kind string

// Values lists the one kind.
func (Kind) Values() []string { return []string{"Config"} }

// Exceptions are keyed by name.
type Exceptions map[string]exception.Exception

// Audit widens the decision log.
type Audit struct {
	All bool `json:"all"`
}

// Defaults governs labelled CRDs that no policy matches.
type Defaults struct {
	Rules rules.Set `json:"rules"`
}

// Validate refuses children, which would have no mode to be guarded in.
func (d *Defaults) Validate() *format.Invalid {
	if len(d.Rules.ChildIdentity.Children) > 0 {
		return &format.Invalid{Field: "rules.childIdentity.children", Reason: "is not allowed in defaults; name children in a policy"}
	}
	return nil
}

// Policy applies rules to CRDs.
type Policy struct {
	Enabled    bool          `json:"enabled"`
	Preset     Preset        `json:"preset,omitempty"`
	Mode       check.Mode    `json:"mode"`
	Match      []Match       `json:"match" jsonschema:"minItems=1"`
	Namespaces Namespaces    `json:"namespaces"`
	Exempt     glob.Subjects `json:"exempt"`
	Exceptions Exceptions    `json:"exceptions"`
	Contact    format.Line   `json:"contact,omitempty"`
	Rules      rules.Set     `json:"rules"`
}

// Default warns.
func (p *Policy) Default() { *p = Policy{Enabled: true, Mode: check.Warn} }

// Validate refuses a policy that could match nothing.
func (p *Policy) Validate() *format.Invalid {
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

// Namespaces limits a policy's namespaced objects.
type Namespaces struct {
	Include glob.List `json:"include"`
	Exclude glob.List `json:"exclude"`
}
