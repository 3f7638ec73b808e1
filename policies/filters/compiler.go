// Package filters turns checks, modes and exceptions into match conditions and built-in policies.
package filters

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/policies/rule"
)

// Rule is one rule at work on a resource.
type Rule struct {
	Name string
	Mode check.Mode
	// Capped is true if the rule's own mode keeps it below Enforce.
	Capped bool
	// Options may be nil. They are asked for one resource at a time, to save memory.
	Options func() cel.Options
}

// Watch is the name of a rule without checks. It makes a resource's writes count for the match condition that observes all.
const Watch = "watch"

// Row is one policy at work on a resource.
type Row struct {
	Policy *config.Policy
	Rules  []Rule
}

// sharedRow stands for all resources that a policy treats alike.
type sharedRow struct {
	Row
	optionsOf map[string]cel.Options
	excuses   []config.NamedException
}

// member is a target with its shared rows.
type member struct {
	Route
	rows []*sharedRow
}

// Language is the checks that the webhook makes on objects, with all of their facts. It is safe for concurrent use.
type Language struct {
	library *cel.Library
	rules   []rule.Description
}

// NewLanguage fails if some CEL reads a name that nothing declares.
func NewLanguage(rules []rule.Description) (*Language, error) {
	l := &Language{rules: append(slices.Clip(rules), rule.Description{Name: Watch})}
	facts := append(status.Facts(), check.RequestFacts, check.CommandFacts, exceptionFacts, outcomeFacts)
	for _, r := range l.rules {
		facts = append(facts, r.Facts, r.Edit.Facts, switchesOf(r.Name).facts())
		if r.Checks != nil {
			facts = append(facts, cel.Share(suspicionOf(r.Name), cel.Isolate(suspects(r))))
		}
		for _, one := range r.Checks {
			facts = append(facts, one.Facts, factsOf(one, r))
		}
	}
	var err error
	l.library, err = cel.NewLibrary(facts...)
	return l, err
}

// compiler is for the resources of one snapshot.
type compiler struct {
	*Language
	rows map[[sha256.Size]byte]*sharedRow
}

func (l *Language) newCompiler() *compiler { return &compiler{l, map[[sha256.Size]byte]*sharedRow{}} }

// members puts the targets in order.
func (c *compiler) members(targets []Target) (members []member) {
	slices.SortStableFunc(targets, func(a, b Target) int { return compareResources(a.Route, b.Route) })
	for _, t := range targets {
		m := member{Route: t.Route}
		for _, row := range t.Rows {
			m.rows = append(m.rows, c.share(row, t.Resource.GroupResource().String()))
		}
		members = append(members, m)
	}
	return members
}

func (c *compiler) share(row Row, resource string) *sharedRow {
	shared := &sharedRow{Row: row, optionsOf: map[string]cel.Options{}, excuses: row.Policy.ExcusesFor(resource)}
	sum := sha256.New()
	_, _ = fmt.Fprintf(sum, "%q", row.Policy.Name)
	for _, rule := range row.Rules {
		if rule.Options != nil {
			shared.optionsOf[rule.Name] = rule.Options()
		}
		_, _ = fmt.Fprintln(sum, rule.Name, rule.Mode, rule.Capped, shared.optionsOf[rule.Name].Key())
	}
	for _, e := range shared.excuses {
		_, _ = fmt.Fprintln(sum, e.Path())
	}
	key := [sha256.Size]byte(sum.Sum(nil))
	c.rows[key] = cmp.Or(c.rows[key], shared)
	return c.rows[key]
}

// options gives a row as CEL, with only some of its rules switched on. It lacks the exceptions.
func (c *compiler) options(row *sharedRow, rules []Rule) cel.Options {
	p := row.Policy
	options := cel.Options{
		"includedNamespaces": cel.Text(p.Namespaces.Include.Regexp()),
		"excludedNamespaces": cel.Text(p.Namespaces.Exclude.Regexp()),
		"exemptUsers":        cel.Text(p.Exempt.Users.Regexp()),
		"exemptGroups":       cel.Text(p.Exempt.Groups.JoinedRegexp()),
	}
	for _, r := range c.rules {
		options[string(switchesOf(r.Name).isOn)] = cel.Bool(false)
		options[string(switchesOf(r.Name).enforces)] = cel.Bool(false)
	}
	for _, rule := range rules {
		maps.Copy(options, row.optionsOf[rule.Name])
		options[string(switchesOf(rule.Name).isOn)] = cel.Bool(true)
		options[string(switchesOf(rule.Name).enforces)] = cel.Bool(rule.Mode == check.Enforce)
	}
	return options
}

func (l *Language) rule(name string) rule.Description {
	return l.rules[slices.IndexFunc(l.rules, func(r rule.Description) bool { return r.Name == name })]
}

// checking lists the rules that have checks.
func (l *Language) checking() []rule.Description {
	return slices.DeleteFunc(slices.Clone(l.rules), func(r rule.Description) bool { return r.Checks == nil })
}

func (l *Language) checksOf(name string) []rule.CheckDescription { return l.rule(name).Checks }

func (l *Language) canDeny(name string) bool {
	return slices.ContainsFunc(l.checksOf(name), func(one rule.CheckDescription) bool { return one.Denies })
}
