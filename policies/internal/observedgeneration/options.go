// Package observedgeneration makes status writes say which generation they
// describe: in status.observedGeneration, or in each condition.
package observedgeneration

import (
	"slices"

	"github.com/statute-dev/statute/policies/internal/facts"
	"github.com/statute-dev/statute/policies/internal/rule"
)

// Require names the slots that a write must fill.
type Require string

const (
	requireAny        Require = "Any"
	requireTop        Require = "TopLevel"
	requireConditions Require = "Conditions"
	requireBoth       Require = "Both"
)

// Values lists the choices.
func (Require) Values() []string {
	return []string{string(requireAny), string(requireTop), string(requireConditions), string(requireBoth)}
}

// Source names where a stamp comes from.
type Source string

const (
	fromNone       Source = "None"
	fromTop        Source = "TopLevel"
	fromConditions Source = "Conditions"
	fromGeneration Source = "Generation"
)

// Values lists the choices.
func (Source) Values() []string {
	return []string{string(fromNone), string(fromTop), string(fromConditions), string(fromGeneration)}
}

// Options configures the rule.
type Options struct {
	rule.Limited    `json:",inline"`
	Require         Require  `json:"require"`
	ReadyConditions []string `json:"readyConditions"`
	StampFrom       Source   `json:"stampFrom"`
}

// Default accepts a generation in any slot and stamps nothing.
func (o *Options) Default() {
	*o = Options{
		Limited: rule.Unlimited(), Require: requireAny, StampFrom: fromNone,
		ReadyConditions: []string{"Ready", "Available", "Synced", "Accepted", "Programmed"},
	}
}

// Name implements rule.Options.
func (*Options) Name() string { return "observed-generation" }

// CheckSchema implements rule.SchemaChecker.
func (*Options) CheckSchema(t rule.Target) []rule.SchemaFinding {
	v := t.Schema
	if !v.StatusDeclared {
		return nil
	}
	var findings []rule.SchemaFinding
	add := func(applies bool, f rule.SchemaFinding, check, path, message string) {
		if f.Finding = (rule.Finding{Check: check, Path: path, Message: message, Advisory: true}); applies {
			findings = append(findings, f)
		}
	}
	add(!v.HasSlot(), rule.SchemaFinding{Disables: true}, "schema/no-observed-generation", topPath,
		"status cannot store an observedGeneration, so a stale Ready looks current and the observed-generation rule is inactive; add the field with `statute lint --patch`")
	add(!v.StatusSubresource, rule.SchemaFinding{Disables: true}, "schema/no-status-subresource", "status",
		"there is no status subresource, so each status change raises the generation and the observed-generation rule is inactive; add subresources.status once the controller writes to /status")
	add(v.Top == facts.StringSlot, rule.SchemaFinding{}, "schema/string-generation", topPath,
		topPath+" is a string, which kstatus cannot read; make it an integer in the next API version")
	add(v.Top == facts.IntegerSlot && v.StatusSubresource && !v.InitialGeneration, rule.SchemaFinding{Hint: true}, "schema/no-initial-generation", topPath,
		"a new object looks current until its first status write; once the controller sets "+topPath+", default status to {observedGeneration: -1}")
	return findings
}

// Bind implements rule.Options.
func (o *Options) Bind(t rule.Target) rule.Rule {
	if t.Subresource != "status" || !t.Schema.StatusSubresource || !t.Schema.HasSlot() {
		return nil
	}
	storage := t.Schema
	g := generations{source: o.StampFrom, ready: o.ReadyConditions, top: t.Schema.Top}
	for _, v := range t.Versions {
		if v.Storage {
			storage = v
		}
		if (v.Served || v.Storage) && !v.HasSlot() {
			g.erasable = true
		}
	}
	g.needTop = g.top != facts.NoSlot && (o.Require == requireTop || o.Require == requireBoth)
	g.needConditions = o.Require == requireConditions || o.Require == requireBoth
	// A value that storage prunes would give every identical write a new resourceVersion.
	g.topKept = g.top != facts.NoSlot && storage.Top == g.top
	for _, l := range t.Schema.Lists {
		kept := l.Slot != facts.NoSlot && slices.ContainsFunc(storage.Lists, func(s facts.List) bool {
			return s.Slot == l.Slot && slices.Equal(s.Path, l.Path)
		})
		g.lists = append(g.lists, list{l, kept})
	}
	return g
}

type generations struct {
	top     facts.Slot
	topKept bool
	lists   []list
	// erasable is true if a write through another version drops every value.
	erasable bool

	needTop, needConditions bool
	ready                   []string
	source                  Source
}

type list struct {
	facts.List
	// kept is true if the storage version has this slot too.
	kept bool
}

func (l list) slotted() bool { return l.Slot != facts.NoSlot }
