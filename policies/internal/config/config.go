// Package config reads Statute's config strictly, with presets and defaults expanded.
package config

import (
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/statute-dev/statute/policies/internal/childidentity"
	"github.com/statute-dev/statute/policies/internal/dependson"
	"github.com/statute-dev/statute/policies/internal/glob"
	"github.com/statute-dev/statute/policies/internal/observedgeneration"
	"github.com/statute-dev/statute/policies/internal/reconcilerequest"
	"github.com/statute-dev/statute/policies/internal/rule"
	"github.com/statute-dev/statute/policies/internal/spectrigger"
	"github.com/statute-dev/statute/policies/internal/statuschurn"
	"github.com/statute-dev/statute/policies/presets"
)

// Rules is the list of rules, in the order of their edits. A pointer is off unless present.
type Rules struct {
	ReconcileRequest   reconcilerequest.Options   `json:"reconcileRequest"`
	SpecTrigger        spectrigger.Options        `json:"specTrigger"`
	ChildIdentity      childidentity.Options      `json:"childIdentity"`
	ObservedGeneration observedgeneration.Options `json:"observedGeneration"`
	StatusChurn        *statuschurn.Options       `json:"statusChurn,omitempty"`
	DependsOn          *dependson.Options         `json:"dependsOn,omitempty"`
}

// Enabled returns the rules that are switched on.
func (r *Rules) Enabled() []rule.Options {
	var enabled []rule.Options
	fields := reflect.ValueOf(r).Elem()
	for i := range fields.NumField() {
		field := fields.Field(i)
		if field.Kind() != reflect.Pointer {
			field = field.Addr()
		}
		if options := field.Interface().(rule.Options); !field.IsNil() && options.Limit() != rule.Disabled {
			enabled = append(enabled, options)
		}
	}
	return enabled
}

// Config is the whole file.
type Config struct {
	APIVersion        APIVersion        `json:"apiVersion"`
	Kind              Kind              `json:"kind"`
	MaxMode           rule.Mode         `json:"maxMode"`
	Exempt            glob.Subjects     `json:"exempt"`
	NamespaceSelector Selector          `json:"namespaceSelector"`
	Audit             Audit             `json:"audit"`
	Defaults          Defaults          `json:"defaults"`
	Policies          map[string]Policy `json:"policies"`
}

// Default enrols nothing.
func (c *Config) Default() {
	c.APIVersion, c.Kind, c.MaxMode = "statute.dev/v1alpha1", "Config", rule.Enforce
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
func (d *Defaults) Validate() error {
	if len(d.Rules.ChildIdentity.Children) > 0 {
		return &rule.Invalid{Field: "rules.childIdentity.children", Reason: "is not allowed in defaults; name children in a policy"}
	}
	return nil
}

// Policy applies rules to CRDs.
type Policy struct {
	Enabled    bool          `json:"enabled"`
	Preset     Preset        `json:"preset,omitempty"`
	Mode       rule.Mode     `json:"mode"`
	Match      []Match       `json:"match"`
	Namespaces Namespaces    `json:"namespaces"`
	Exempt     glob.Subjects `json:"exempt"`
	Rules      Rules         `json:"rules"`
}

// Default warns.
func (p *Policy) Default() { p.Enabled, p.Mode = true, rule.Warn }

// Validate refuses a policy that could match nothing.
func (p *Policy) Validate() error {
	if p.Enabled && len(p.Match) == 0 {
		return &rule.Invalid{Field: "match", Reason: "is required; list the CRDs' groups, or name a preset"}
	}
	return nil
}

// Preset names an embedded policy.
type Preset string

// Values lists the presets.
func (Preset) Values() []string { return presets.Names() }

// Match selects CRDs by all of its fields.
type Match struct {
	Groups      []glob.Pattern `json:"groups,omitempty"`
	Resources   []glob.Pattern `json:"resources,omitempty"`
	Categories  []string       `json:"categories,omitempty"`
	CRDSelector *Selector      `json:"crdSelector,omitempty"`
}

// Validate refuses an entry that would enrol every CRD by accident.
func (m *Match) Validate() error {
	if len(m.Groups)+len(m.Resources)+len(m.Categories) == 0 && m.CRDSelector == nil {
		return &rule.Invalid{Field: "groups", Reason: `is missing, and so is every other field; write groups: ["*"] to match all CRDs`}
	}
	return nil
}

// Namespaces limits a policy's namespaced objects.
type Namespaces struct {
	Include []glob.Pattern `json:"include"`
	Exclude []glob.Pattern `json:"exclude"`
}

// Selector is a label selector.
type Selector struct {
	MatchLabels      map[string]string `json:"matchLabels,omitempty"`
	MatchExpressions []Requirement     `json:"matchExpressions,omitempty"`
}

// Requirement is one of a selector's expressions.
type Requirement struct {
	Key      rule.LabelKey `json:"key" required:"true"`
	Operator Operator      `json:"operator" required:"true"`
	Values   []string      `json:"values,omitempty"`
}

// Operator relates a label to values.
type Operator string

// Values lists the operators.
func (Operator) Values() []string { return []string{"In", "NotIn", "Exists", "DoesNotExist"} }

// Meta converts s to the API's type.
func (s *Selector) Meta() *metav1.LabelSelector {
	selector := &metav1.LabelSelector{MatchLabels: s.MatchLabels}
	for _, r := range s.MatchExpressions {
		selector.MatchExpressions = append(selector.MatchExpressions, metav1.LabelSelectorRequirement{
			Key: string(r.Key), Operator: metav1.LabelSelectorOperator(r.Operator), Values: r.Values,
		})
	}
	return selector.DeepCopy()
}

// Validate applies the API server's rules.
func (s *Selector) Validate() error {
	_, err := metav1.LabelSelectorAsSelector(s.Meta())
	return err
}
