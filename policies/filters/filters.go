package filters

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/policies/rule"
)

// maxLength is under the limit of the API server's CEL parser.
const maxLength = 95_000

// filter is one kind of match condition.
type filter struct {
	// needs reports whether the match condition has to know about a rule, and wants whether the rule makes it match any write.
	needs, wants func(*sharedRow, Rule) bool
	// single is the match condition where each resource has one row, and several where some have more.
	single  cel.Expr
	several func(anyRow func(cel.Expr) string) string
}

func forAnyRow(e cel.Expr) func(func(cel.Expr) string) string {
	return func(anyRow func(cel.Expr) string) string { return anyRow(e) }
}

// deny matches only denied writes, and all of them that CEL can decide.
func (c *compiler) deny(only cel.Expr) filter {
	enforces := func(_ *sharedRow, r Rule) bool { return r.Mode == check.Enforce && c.canDeny(r.Name) }
	e := cel.And(c.denied(), only)
	return filter{needs: enforces, wants: enforces, single: e, several: forAnyRow(e)}
}

// observe matches the other writes with a finding, or all others.
func (c *compiler) observe(only cel.Expr, all bool) filter {
	checks := func(_ *sharedRow, r Rule) bool { return r.Name == Watch || c.checksOf(r.Name) != nil }
	// The API server compiles in time quadratic in the length, so found and denied share their facts.
	wanted := cel.And(c.suspected(), c.found(), "covered", only)
	if all {
		wanted = cel.And("covered", only)
	}
	single := cel.And(wanted, cel.Not(c.denied()))
	several := func(anyRow func(cel.Expr) string) string {
		return anyRow(wanted) + " && !" + anyRow(c.denied())
	}
	return filter{needs: checks, wants: checks, single: single, several: several}
}

// edit matches at least the requests that a rule edits. The edit that applies everywhere has a match
// condition of its own, and only joins this one beside another, so that one call makes all edits in order.
func (c *compiler) edit() filter {
	var byEdit []cel.Expr
	for _, r := range c.rules {
		byEdit = append(byEdit, cel.Isolate(sends(r)))
	}
	e := cel.And(cel.Or(byEdit...), "covered")
	wants := func(row *sharedRow, r Rule) bool { return !c.rule(r.Name).Edit.Everywhere && c.isEditing(row, r) }
	return filter{needs: c.isEditing, wants: wants, single: e, several: forAnyRow(e)}
}

func (c *compiler) editEverywhere() filter {
	var byEdit []cel.Expr
	for _, r := range c.rules {
		if r.Edit.Everywhere {
			byEdit = append(byEdit, sends(r))
		}
	}
	e := cel.Or(byEdit...)
	is := func(_ *sharedRow, r Rule) bool { return c.rule(r.Name).Edit.Everywhere }
	return filter{needs: is, wants: is, single: e, several: forAnyRow(e)}
}

func sends(r rule.Description) cel.Expr {
	return cel.And(switchesOf(r.Name).isOn, cmp.Or(r.Edit.On, "true"), cmp.Or(r.Edit.Sends, "false"))
}

func (c *compiler) isEditing(row *sharedRow, r Rule) bool {
	e := c.rule(r.Name).Edit
	return e.Sends != "" && c.library.Scope([]cel.Options{row.optionsOf[r.Name]}, "").Condition(cmp.Or(e.On, "true")) != "false"
}

// compile returns each target's match condition, or "" where it would match nothing.
// The targets get one and the same, unless that would be too long to parse.
func (c *compiler) compile(f filter, targets []member) []string {
	options := map[*sharedRow]cel.Options{}
	var chosen []int
	for i, t := range targets {
		wanted := false
		for _, row := range t.rows {
			if _, known := options[row]; !known {
				options[row] = c.optionsFor(f, row)
			}
			wanted = wanted || options[row] != nil
		}
		if wanted {
			chosen = append(chosen, i)
		}
	}
	// Halving then parts the policies, which is what shortens a match condition.
	slices.SortStableFunc(chosen, func(a, b int) int { return cmp.Compare(targets[a].rows[0].Policy.Name, targets[b].rows[0].Policy.Name) })
	filters := make([]string, len(targets))
	var fill func(chosen []int)
	fill = func(chosen []int) {
		t := newTable(options)
		for _, i := range chosen {
			t.add(targets[i])
		}
		condition := c.write(f, t)
		if len(condition) > maxLength && len(chosen) > 1 && !t.isUniform() {
			fill(chosen[:len(chosen)/2])
			fill(chosen[len(chosen)/2:])
			return
		}
		for _, i := range chosen {
			filters[i] = condition
		}
	}
	if chosen != nil {
		fill(chosen)
	}
	return filters
}

// optionsFor is nil for a row that the match condition has no use for.
func (c *compiler) optionsFor(f filter, row *sharedRow) cel.Options {
	if !slices.ContainsFunc(row.Rules, func(r Rule) bool { return f.wants(row, r) }) {
		return nil
	}
	rules := slices.DeleteFunc(slices.Clone(row.Rules), func(r Rule) bool { return !f.needs(row, r) })
	var deniable []string
	for _, rule := range rules {
		for _, one := range c.checksOf(rule.Name) {
			if one.Denies && rule.Mode == check.Enforce {
				deniable = append(deniable, one.Name)
			}
		}
	}
	options := c.options(row, rules)
	options["exceptions"] = row.exceptionsFor(deniable, recordOf)
	return options
}

func (c *compiler) write(f filter, t *table) string {
	if !t.hasSeveral {
		return c.library.Scope(t.rows, t.lookup()).Condition(f.single)
	}
	return f.several(func(e cel.Expr) string {
		return fmt.Sprintf("%s.exists(%s, %s)", t.lookup(), cel.Row, c.library.Scope(t.rows, "").Condition(e))
	})
}

// Plain returns a match condition that has no options.
func (l *Language) Plain(e cel.Expr) string { return l.library.Scope(nil, "").Condition(e) }
