// Package health reads any operator's status: is it about the current spec, and what does it say?
// What a status means is data, in rules. One evaluator reads by them, and two printers write them for Flux and for Argo CD.
package health

import (
	"slices"
	"strings"

	"github.com/statute-dev/statute/internal/format"
	"github.com/statute-dev/statute/internal/glob"
)

// Dialect is a list of rules, of which the first that applies decides.
type Dialect struct {
	Match Match `json:"match" jsonschema:"required"`
	// Static is true if no controller reports on the kind.
	Static bool `json:"static,omitempty"`
	// WhenEmpty is for a kind that gets a status only on a failure, or in some setups.
	WhenEmpty EmptyMeaning `json:"whenEmpty,omitempty" yaml:"whenEmpty"`
	// IgnoreObservedGeneration is for a generation that is another object's, or that moves only on success.
	IgnoreObservedGeneration bool   `json:"ignoreObservedGeneration,omitempty" yaml:"ignoreObservedGeneration"`
	Rules                    []Rule `json:"rows,omitempty" yaml:"rows"`
	// Otherwise, if it is given, decides in place of the next dialect.
	Otherwise Meaning `json:"otherwise,omitempty"`
}

// Validate refuses a dialect that says nothing, or two things.
func (d *Dialect) Validate() *format.Invalid {
	switch speaks := len(d.Rules) > 0 || d.Otherwise != "" || d.WhenEmpty != "" || d.IgnoreObservedGeneration; {
	case len(d.Match.Groups) == 0:
		return &format.Invalid{Field: "match.groups", Reason: "is required; list the API groups, or write [\"*\"] for all"}
	case d.Static && speaks:
		return &format.Invalid{Field: "static", Reason: "means always ready, so it takes no rows and no other option"}
	case !d.Static && !speaks:
		return &format.Invalid{Field: "rows", Reason: "is required, unless the dialect has otherwise, whenEmpty, ignoreObservedGeneration or static: true"}
	}
	return nil
}

// Match selects kinds by all of its fields.
type Match struct {
	Groups glob.List `json:"groups" jsonschema:"required,minItems=1"`
	Kinds  glob.List `json:"kinds,omitempty"`
	// Categories can be met only where the CRD is at hand.
	Categories glob.List `json:"categories,omitempty"`
}

// Kind is what a Match looks at.
type Kind struct {
	Group, Name string
	Categories  []string
}

func (m Match) selects(k Kind) bool {
	return m.Groups.Match(k.Group) && m.Kinds.Admits(k.Name) && (len(m.Categories) == 0 || slices.ContainsFunc(k.Categories, m.Categories.Match))
}

// Rule gives a meaning to some values of fields, or to some conditions.
type Rule struct {
	Fields     []Path `json:"fields,omitempty"`
	Conditions Words  `json:"conditions,omitempty"`
	Is         Words  `json:"is,omitempty"`
	Reasons    Words  `json:"reasons,omitempty"`
	// Below is the bound of a count. An absent count is 0, unless IfPresent.
	Below     Path    `json:"below,omitzero"`
	IfPresent bool    `json:"ifPresent,omitempty" yaml:"ifPresent"`
	Means     Meaning `json:"means" jsonschema:"required"`
	// Message is the field with the controller's words. Without it, those are the condition's, or else in status.message.
	Message Path `json:"message,omitzero"`

	// When and Unless narrow a rule of the catalogue. All of the first must hold, and none of the second.
	When   []Guard `json:"-"`
	Unless []Guard `json:"-"`
	// Exact is true if the words are known to be spelled as the controller does, so that an export need not ignore letter case.
	Exact bool `json:"-" yaml:"-"`
}

// Guard holds if a field has one of some values. Without any, it holds if the field is there.
type Guard struct {
	Field Path
	Is    Words
}

// Validate refuses a rule that could never apply. The chart has the same tests.
func (r *Rule) Validate() *format.Invalid {
	invalid := func(field, reason string) *format.Invalid { return &format.Invalid{Field: field, Reason: reason} }
	switch byFields, counts := len(r.Fields) > 0, !r.Below.IsZero(); {
	case byFields == (len(r.Conditions) > 0):
		return invalid("fields", "or conditions must be given, and not both")
	case counts == (len(r.Is) > 0):
		return invalid("is", "or below must be given, and not both")
	case r.Means == "":
		return invalid("means", "is required: one of "+strings.Join(r.Means.Values(), ", "))
	case byFields && len(r.Reasons) > 0:
		return invalid("reasons", "goes with conditions, and not with fields")
	case counts && !byFields:
		return invalid("below", "goes with fields, and not with conditions")
	case r.IfPresent && !counts:
		return invalid("ifPresent", "goes with below")
	case counts && (r.Below.hasList() || slices.ContainsFunc(r.Fields, Path.hasList)):
		return invalid("below", "compares single fields, so no path may have []")
	case r.Message.hasList():
		return invalid("message", "is a single field, so its path may not have []")
	}
	return nil
}

// IsEarly is true for a rule that holds whatever status says, since it reads none of it.
func (r *Rule) IsEarly() bool {
	return len(r.Fields) > 0 && !slices.ContainsFunc(r.Fields, Path.inStatus)
}

// Meaning is what a rule concludes.
type Meaning string

// Values lists the meanings.
func (Meaning) Values() []string { return []string{"Ready", "Working", "Failing", "Stalled", "Paused"} }

// State is the one that a rule with this meaning gives.
func (m Meaning) State() State { return State(strings.ToLower(string(m))) }

// EmptyMeaning is what an absent status may mean.
type EmptyMeaning string

// Values lists the one choice.
func (EmptyMeaning) Values() []string { return []string{"Ready"} }
