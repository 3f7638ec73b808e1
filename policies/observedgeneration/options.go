// Package observedgeneration makes status writes say which generation they
// describe: in status.observedGeneration, or in each condition.
package observedgeneration

import (
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/format"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/internal/summary"
	"github.com/statute-dev/statute/policies/rule"
)

// Name is the rule's.
const Name = "observed-generation"

// Require names the observedGeneration fields that a write must fill.
type Require string

const (
	requireAny        Require = "Any"
	requireStatus     Require = "TopLevel"
	requireConditions Require = "Conditions"
	requireBoth       Require = "Both"
)

// Values lists the choices.
func (Require) Values() []string {
	return format.Strings([]Require{requireAny, requireStatus, requireConditions, requireBoth})
}

// Source names where the generation that Statute sets comes from.
type Source string

const (
	fromNone       Source = "None"
	fromStatus     Source = "TopLevel"
	fromConditions Source = "Conditions"
	fromGeneration Source = "Generation"
)

// Values lists the choices.
func (Source) Values() []string {
	return format.Strings([]Source{fromNone, fromStatus, fromConditions, fromGeneration})
}

// Options configures the rule.
type Options struct {
	check.Limited
	Require         Require  `json:"require"`
	ReadyConditions []string `json:"readyConditions"`
	AlarmConditions []string `json:"alarmConditions"`
	UnsettledPhases []string `json:"unsettledPhases"`
	StampFrom       Source   `json:"stampFrom"`
}

// Default accepts a generation in any observedGeneration field and sets none.
func (o *Options) Default() {
	*o = Options{
		Limited:         check.Unlimited(),
		Require:         requireAny,
		ReadyConditions: []string{"Ready", "Available", "Synced", "Accepted", "Programmed"},
		AlarmConditions: []string{"Stalled", "Reconciling", "Degraded", "Failed", "Error", "NotReady"},
		UnsettledPhases: defaultPhases(),
		StampFrom:       fromNone,
	}
}

func defaultPhases() []string {
	return []string{
		"Unknown", "Pending", "Initializing", "Starting", "Creating", "Provisioning", "Progressing", "InProgress",
		"IN_PROGRESS", "Reconciling", "Updating", "Deleting", "Terminating", "Failed", "Error", "Degraded",
	}
}

// Name implements rule.Options.
func (*Options) Name() string { return Name }

// Vocabulary is read by other rules too.
func (o *Options) Vocabulary() status.Vocabulary {
	return status.Vocabulary{
		Ready:  o.ReadyConditions,
		Alarms: o.AlarmConditions,
		Phases: o.UnsettledPhases,
		// Adding a word must not bring denials back.
		UsualPhases: sets.New(o.UnsettledPhases...).HasAll(defaultPhases()...),
	}
}

// SetsGeneration reports whether Statute sets the stored generation.
func (o *Options) SetsGeneration() bool { return o.StampFrom == fromGeneration }

// SetsObserved reports whether stampFrom fills status.observedGeneration.
func (o *Options) SetsObserved() bool { return o.SetsGeneration() || o.StampFrom == fromConditions }

// Bind implements rule.Options.
func (o *Options) Bind(t rule.Target) *rule.Bound {
	v := t.Schema
	if !t.IsStatus() || !o.CanFill(v) {
		return nil
	}
	g := &generations{
		target:          t,
		source:          o.StampFrom,
		requiresAny:     o.Require == requireAny,
		needsObserved:   v.DeclaresObserved() && (o.Require == requireStatus || o.Require == requireBoth),
		needsConditions: o.Require == requireConditions || o.Require == requireBoth,
	}
	if (v.Retrofit.FieldAdded || v.Retrofit.Added.Assume) && o.StampFrom != fromGeneration {
		// status.observedGeneration is the retrofit's own. Copying to or from it would never settle.
		g.source = fromNone
	}
	return Rule.Bind(g.read, g.celOptions)
}

// CanFill reports whether anyone is expected to put a generation into this version.
func (o *Options) CanFill(v summary.Version) bool {
	return v.HasGenerationField() || v.Retrofit.Added.Observed && o.SetsGeneration()
}
