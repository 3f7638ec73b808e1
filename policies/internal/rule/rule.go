// Package rule is the vocabulary that all rules share.
package rule

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/policies/internal/expr"
	"github.com/statute-dev/statute/policies/internal/facts"
	"github.com/statute-dev/statute/policies/internal/fieldpath"
)

// Options is a rule's part of the config.
type Options interface {
	// Name is the prefix of the rule's checks.
	Name() string
	// Limit is the highest mode that the rule may run in.
	Limit() Ceiling
	// Bind returns the rule for a target, or nil if it has nothing to do there.
	Bind(Target) Rule
}

// Rule judges the writes to one target. It knows neither its mode nor other rules.
type Rule interface {
	Check(Change) []Finding
	Edit(Change) []Edit
	Filter() Filter
}

// FieldReader is Options that need facts about particular fields of a schema.
type FieldReader interface {
	SchemaFields() []fieldpath.Path
}

// SchemaChecker is Options that can find fault with a CRD.
type SchemaChecker interface {
	CheckSchema(Target) []SchemaFinding
}

// Inspector is a Rule that can also judge an object at rest.
type Inspector interface {
	Inspect(Change) []Finding
}

// Target is one version of a resource, or one of its subresources.
type Target struct {
	Resource    schema.GroupVersionResource
	Subresource string
	Schema      facts.Version
	// Versions has all versions of the CRD. It is empty if there is none.
	Versions []facts.Version
	// RequestKey is the annotation that asks this operator to reconcile, if it has one.
	RequestKey string
}

// Finding is one fault.
type Finding struct {
	Check, Path, Message string
	// Advisory findings never deny.
	Advisory bool
	// Pending marks a state of a stored object that is only a fault if it lasts.
	// Its text changes whenever the controller makes progress.
	Pending string
}

// SchemaFinding is a fault of a CRD.
type SchemaFinding struct {
	Finding
	// Disables is true if the rule cannot work on this version.
	Disables bool
	// Hint is true for advice.
	Hint bool
}

// Edit sets a map key, or removes it if Value is nil.
type Edit struct {
	At    fieldpath.Pointer
	Value any
}

// Filter is a rule in CEL. Unused parts are expr.False.
type Filter struct {
	// Deny matches only writes with a finding that is not advisory, and all of
	// them that CEL can decide.
	Deny expr.Expr
	// Find matches at least the writes with any finding.
	Find expr.Expr
	// Edit matches at least the writes with an edit.
	Edit expr.Expr
}

// NoEdits is embedded by rules that only check.
type NoEdits struct{}

// Edit returns none.
func (NoEdits) Edit(Change) []Edit { return nil }
