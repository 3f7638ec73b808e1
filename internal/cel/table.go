package cel

import (
	"slices"
	"strconv"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
)

// column is one option across the rows.
type column struct {
	distinct []Value
	// choices has each row's place in distinct.
	choices []int
}

// option returns the value that all rows agree on, or else picks it by the row.
// The API server builds a constant table once, so a lookup costs the same for any number of rows.
func (s *Scope) option(name string) (meaning ast.Expr, keepName bool) {
	c := s.column(name)
	if c.distinct == nil {
		panic("no row has the option " + name)
	}
	first := c.distinct[0]
	switch {
	case slices.ContainsFunc(c.distinct, func(v Value) bool { return v.isCode }):
		meaning = s.branch(c, 0, len(c.distinct))
		return meaning, leaf(meaning) == ""
	case len(c.distinct) == 1:
		return verbatim(first.source), s.nameAll && len(first.source) > short && len(first.items) > 0
	case first.source == isTrue || first.source == isFalse:
		return s.among(c, func(choice int) bool { return c.distinct[choice].source == isTrue }), true
	}
	return s.table(c), true
}

// column gives a row that lacks the option, because its rule is off there, some other row's value.
func (s *Scope) column(name string) column {
	var c column
	indexes := map[Expr]int{}
	for _, row := range s.rows {
		value, given := row[name]
		if _, known := indexes[value.source]; given && !known {
			indexes[value.source] = len(c.distinct)
			c.distinct = append(c.distinct, value)
		}
		c.choices = append(c.choices, indexes[value.source])
	}
	return c
}

func (s *Scope) among(c column, wanted func(choice int) bool) ast.Expr {
	var rows []int
	for row, choice := range c.choices {
		if wanted(choice) {
			rows = append(rows, row)
		}
	}
	return call(operators.In, s.resolve(Row), verbatim(fromJSON(rows)))
}

// branch halves the values at each step, because CEL limits how deep conditionals may nest.
func (s *Scope) branch(c column, from, to int) ast.Expr {
	if to-from == 1 {
		return s.expandSource(c.distinct[from].source)
	}
	middle := (from + to) / 2
	inFirstHalf := s.among(c, func(choice int) bool { return from <= choice && choice < middle })
	return call(operators.Conditional, inFirstHalf, s.branch(c, from, middle), s.branch(c, middle, to))
}

func (s *Scope) table(c column) ast.Expr {
	choice := call(operators.Index, verbatim(fromJSON(c.choices)), s.resolve(Row))
	var whole []Expr
	for _, value := range c.distinct {
		whole = append(whole, value.source)
	}
	// Long lists that differ in a few items, such as exceptions, have each item written once.
	if pool, indexes := pooled(c.distinct); pool != noItems && 2*(len(pool)+len(indexes)) < len(list(whole)) {
		return method(call(operators.Index, verbatim(indexes), choice), operators.Map, verbatim("index"), verbatim(pool+"[index]"))
	}
	return call(operators.Index, verbatim(list(whole)), choice)
}

func pooled(values []Value) (pool, indexes Expr) {
	var items, lists []Expr
	indexOf := map[Expr]int{}
	for _, value := range values {
		var own []Expr
		for _, item := range value.items {
			if _, known := indexOf[item]; !known {
				indexOf[item] = len(items)
				items = append(items, item)
			}
			own = append(own, Expr(strconv.Itoa(indexOf[item])))
		}
		lists = append(lists, list(own))
	}
	return list(items), list(lists)
}
