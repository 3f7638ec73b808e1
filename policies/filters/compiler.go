// Package filters turns checks, modes and exceptions into filters and built-in policies.
package filters

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/glob"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/policies/exception"
)

// Rule is one rule at work on a resource.
type Rule struct {
	Name string
	Mode check.Mode
	// Capped is true if the rule's own mode keeps it below Enforce.
	Capped  bool
	Options cel.Options
}

// Watch is the name of a rule without checks. It makes a resource's writes count for the filter that observes all.
const Watch = "watch"

// Policy is one policy at work on a resource.
type Policy struct {
	Name, Contact    string
	Rules            []Rule
	Include, Exclude glob.List
	Exempt           glob.Subjects
	Exceptions       exception.List
}

// Row is a Policy that all resources with the same rules and the same shape share.
type Row struct {
	Policy
	// resource is the first that has this row. The same exceptions cover the others.
	resource string
}

// Language is the checks that the webhook makes on objects, with all of their facts. It is safe for concurrent use.
type Language struct {
	library *cel.Library
	checks  []check.Check
	edits   []check.Edit
	rules   []check.RuleCEL
	// names are those of the rules that check or edit.
	names []string
}

// NewLanguage fails if some CEL reads a name that nothing declares.
func NewLanguage(checks []check.Check, edits []check.Edit, rules []check.RuleCEL) (*Language, error) {
	l := &Language{edits: edits, rules: rules, names: []string{Watch}}
	facts := append(status.Facts(), check.RequestFacts, check.CommandFacts, exception.Facts, outcomeFacts)
	for _, rule := range rules {
		l.names = append(l.names, rule.Rule)
		facts = append(facts, rule.Facts, cel.Share(suspicionOf(rule.Rule), suspects(rule)))
	}
	for _, e := range edits {
		l.names = append(l.names, e.Rule)
		facts = append(facts, e.Facts)
	}
	for _, one := range checks {
		if one.FindsCEL != "" || one.SendsCEL != "" {
			l.checks = append(l.checks, one)
			facts = append(facts, one.Facts, factsOf(&one, l.rule(one.Rule())))
		}
	}
	l.names = slices.Compact(slices.Sorted(slices.Values(l.names)))
	for _, name := range l.names {
		facts = append(facts, switchesOf(name).facts())
	}
	var err error
	l.library, err = cel.NewLibrary(facts...)
	return l, err
}

// Compiler is not safe for concurrent use.
type Compiler struct {
	*Language
	rows map[[sha256.Size]byte]*Row
}

// NewCompiler returns one for the resources of one snapshot.
func (l *Language) NewCompiler() *Compiler { return &Compiler{l, map[[sha256.Size]byte]*Row{}} }

// Row returns the same pointer for resources that a policy treats alike.
func (c *Compiler) Row(p Policy, resource string) *Row {
	sum := sha256.New()
	_, _ = fmt.Fprintf(sum, "%q", p.Name)
	for _, rule := range p.Rules {
		_, _ = fmt.Fprintln(sum, rule.Name, rule.Mode, rule.Capped, rule.Options.Key())
	}
	for _, e := range p.Exceptions {
		_, _ = fmt.Fprintln(sum, e.Resources.Admits(resource))
	}
	key := [sha256.Size]byte(sum.Sum(nil))
	if c.rows[key] == nil {
		c.rows[key] = &Row{Policy: p, resource: resource}
	}
	return c.rows[key]
}

// options gives a row as CEL, with only some of its rules switched on.
func (c *Compiler) options(row *Row, rules []Rule, forBuiltin bool) cel.Options {
	options := cel.Options{
		"includedNamespaces": cel.Text(row.Include.Regexp()),
		"excludedNamespaces": cel.Text(row.Exclude.Regexp()),
		"exemptUsers":        cel.Text(row.Exempt.Users.Regexp()),
		"exemptGroups":       cel.Text(row.Exempt.Groups.JoinedRegexp()),
	}
	set := func(name cel.Expr, value bool) { options[string(name)] = cel.Bool(value) }
	for _, name := range c.names {
		set(switchesOf(name).isOn, false)
		set(switchesOf(name).enforces, false)
	}
	var excusable []string
	for _, rule := range rules {
		maps.Copy(options, rule.Options)
		is := switchesOf(rule.Name)
		set(is.isOn, true)
		set(is.enforces, rule.Mode == check.Enforce)
		if forBuiltin {
			set(is.audits, rule.Mode == check.Audit)
			set(is.isCapped, rule.Capped)
		}
		for _, one := range c.checksOf(rule.Name) {
			if forBuiltin || one.Severity == check.Error && rule.Mode == check.Enforce {
				excusable = append(excusable, one.Name)
			}
		}
	}
	options["exceptions"] = row.Exceptions.Option(row.resource, excusable, forBuiltin)
	return options
}

func (l *Language) rule(name string) check.RuleCEL {
	return l.rules[slices.IndexFunc(l.rules, func(rule check.RuleCEL) bool { return rule.Rule == name })]
}

func (c *Compiler) checksOf(rule string) []*check.Check {
	var own []*check.Check
	for i := range c.checks {
		if c.checks[i].Rule() == rule {
			own = append(own, &c.checks[i])
		}
	}
	return own
}

func (c *Compiler) canDeny(rule string) bool {
	return slices.ContainsFunc(c.checksOf(rule), func(one *check.Check) bool { return one.Severity == check.Error })
}
