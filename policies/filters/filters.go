package filters

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/check"
)

// MaxFilter is under the limit of the API server's CEL parser.
const MaxFilter = 95_000

// Target is a resource, with a row for each policy that is at work on it.
type Target struct {
	Resource schema.GroupVersionResource
	Rows     []*Row
}

// Filter is one kind of filter.
type Filter struct {
	// needs reports whether the filter has to know about a rule, and wants whether the rule makes it match any write.
	needs, wants func(Rule) bool
	// single is the filter where each resource has one row, and several where some have more.
	single  cel.Expr
	several func(anyRow func(cel.Expr) string) string
}

func forAnyRow(e cel.Expr) func(func(cel.Expr) string) string {
	return func(anyRow func(cel.Expr) string) string { return anyRow(e) }
}

// Deny matches only denied writes, and all of them that CEL can decide.
func (c *Compiler) Deny(only cel.Expr) Filter {
	enforces := func(r Rule) bool { return r.Mode == check.Enforce && c.canDeny(r.Name) }
	e := cel.And(c.denied(true), only)
	return Filter{needs: enforces, wants: enforces, single: e, several: forAnyRow(e)}
}

// Observe matches the other writes with a finding, or all others.
func (c *Compiler) Observe(only cel.Expr, all bool) Filter {
	checks := func(r Rule) bool { return r.Name == Watch || c.checksOf(r.Name) != nil }
	single := cel.And(c.found(c.denied(false)), "covered", only)
	wanted := cel.And(c.found("false"), "covered", only)
	if all {
		wanted = cel.And("covered", only)
		single = cel.And(wanted, cel.Not(c.denied(true)))
	}
	several := func(anyRow func(cel.Expr) string) string {
		return anyRow(wanted) + " && !" + anyRow(c.denied(true))
	}
	return Filter{needs: checks, wants: checks, single: single, several: several}
}

// Edit matches at least the writes that a rule edits. The rule that is named stands apart: it has a
// filter of its own, and only joins this one beside another, so that one call makes all edits in order.
func (c *Compiler) Edit(separate string) Filter {
	var byEdit []cel.Expr
	for _, e := range c.edits {
		byEdit = append(byEdit, cel.Isolate(sends(e)))
	}
	e := cel.And(cel.Or(byEdit...), "covered")
	wants := func(r Rule) bool { return r.Name != separate && c.isEditing(r) }
	return Filter{needs: c.isEditing, wants: wants, single: e, several: forAnyRow(e)}
}

// EditBy matches at least the writes that one rule edits, in any namespace.
func (c *Compiler) EditBy(rule string) Filter {
	is := func(r Rule) bool { return r.Name == rule }
	e := sends(c.edits[slices.IndexFunc(c.edits, func(e check.Edit) bool { return e.Rule == rule })])
	return Filter{needs: is, wants: is, single: e, several: forAnyRow(e)}
}

func sends(e check.Edit) cel.Expr {
	return cel.And(switchesOf(e.Rule).isOn, cmp.Or(e.OnCEL, "true"), e.SendsCEL)
}

func (c *Compiler) isEditing(r Rule) bool {
	return slices.ContainsFunc(c.edits, func(e check.Edit) bool {
		return e.Rule == r.Name && (e.OnCEL == "" || c.library.Scope([]cel.Options{r.Options}, "").Condition(e.OnCEL) != "false")
	})
}

// Compile returns each target's filter, or "" where it would match nothing.
// The targets get one and the same, unless that would be too long to parse.
func (c *Compiler) Compile(f Filter, targets []Target) []string {
	options := map[*Row]cel.Options{}
	var chosen []int
	for i, t := range targets {
		wanted := false
		for _, row := range t.Rows {
			if _, known := options[row]; !known {
				options[row] = c.optionsFor(f, row)
			}
			wanted = wanted || options[row] != nil
		}
		if wanted {
			chosen = append(chosen, i)
		}
	}
	// Halving then parts the policies, which is what shortens a filter.
	slices.SortStableFunc(chosen, func(a, b int) int { return cmp.Compare(targets[a].Rows[0].Name, targets[b].Rows[0].Name) })
	filters := make([]string, len(targets))
	var fill func(chosen []int)
	fill = func(chosen []int) {
		t := newTable(options)
		for _, i := range chosen {
			t.add(targets[i])
		}
		filter := c.write(f, t)
		if len(filter) > MaxFilter && len(chosen) > 1 && !t.isUniform() {
			fill(chosen[:len(chosen)/2])
			fill(chosen[len(chosen)/2:])
			return
		}
		for _, i := range chosen {
			filters[i] = filter
		}
	}
	if chosen != nil {
		fill(chosen)
	}
	return filters
}

// optionsFor is nil for a row that the filter has no use for.
func (c *Compiler) optionsFor(f Filter, row *Row) cel.Options {
	if !slices.ContainsFunc(row.Rules, f.wants) {
		return nil
	}
	return c.options(row, slices.DeleteFunc(slices.Clone(row.Rules), func(r Rule) bool { return !f.needs(r) }), false)
}

func (c *Compiler) write(f Filter, t *table) string {
	if !t.hasSeveral {
		return c.library.Scope(t.rows, t.lookup()).Condition(f.single)
	}
	return f.several(func(e cel.Expr) string {
		return fmt.Sprintf("%s.exists(%s, %s)", t.lookup(), cel.Row, c.library.Scope(t.rows, "").Condition(e))
	})
}

// Plain returns a filter that has no options.
func (c *Compiler) Plain(e cel.Expr) string { return c.library.Scope(nil, "").Condition(e) }
