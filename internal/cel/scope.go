package cel

import (
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
)

// Row is the name of the number that picks, among a scope's rows, the options of the written resource.
const Row = "row"

// short is the length up to which a built-in policy writes a fact or a list in place. The API server pays for each variable with each write.
const short = 80

// Scope gives names their meaning for a set of resources.
type Scope struct {
	library *Library
	rows    []Options
	// lookup computes Row. Without it, the caller binds that name.
	lookup Expr
	// nameAll keeps the name of every fact that is not short, and not only of the shared ones.
	nameAll bool

	resolved map[string]ast.Expr
	// named has the definitions of the names that were kept, and order has each after those that it uses.
	named map[string]ast.Expr
	order []string
}

// Scope returns the scope in which lookup, if it is given, computes the row.
func (l *Library) Scope(rows []Options, lookup Expr) *Scope {
	for _, row := range rows {
		for name := range row {
			if !l.options[name] {
				panic("the option " + name + " is not declared")
			}
		}
	}
	return &Scope{library: l, rows: rows, lookup: lookup, resolved: map[string]ast.Expr{}, named: map[string]ast.Expr{}}
}

// Condition returns a boolean expression that needs no variables, as a matchCondition must.
func (s *Scope) Condition(e Expr) string {
	return source(s.bindLate(s.expandSource(e), nil), oneLine)
}

func (s *Scope) expandSource(e Expr) ast.Expr { return s.expand(s.library.tree(e), names{}) }

func (s *Scope) expand(e ast.Expr, around names) ast.Expr {
	expand := func(part ast.Expr) ast.Expr { return s.expand(part, around) }
	switch {
	case e.Kind() == ast.LiteralKind, e.Kind() == ast.ListKind && len(parts(e)) == 0:
		return verbatim(source(e, oneLine))
	case around.meanings[leaf(e)] != nil:
		return around.meanings[leaf(e)]
	case leaf(e) != "":
		return s.resolve(leaf(e))
	case function(e) == operators.LogicalAnd, function(e) == operators.LogicalOr:
		return foldChain(e, expand)
	case function(e) == operators.Conditional:
		return foldChoice(e, expand)
	}
	args := slices.Clone(parts(e))
	for i, arg := range args {
		if s.library.takesVariable(e, i) {
			around, args[i] = around.with(leaf(arg))
		} else {
			args[i] = s.expand(arg, around)
		}
	}
	if function(e) == isolated && s.nameAll {
		// A variable is computed only when it is read.
		return args[0]
	}
	called, isFact := s.library.facts[function(e)]
	if !isFact {
		return fold(rebuild(e, args))
	}
	inside := names{meanings: map[string]ast.Expr{}, chosen: map[string]ast.Expr{}, taken: around.taken}
	for i, p := range called.parameters {
		if p.isVariable {
			inside.chosen[p.name] = args[i]
		} else {
			inside.meanings[p.name] = args[i]
		}
	}
	return s.expand(called.tree, inside)
}

// resolve returns what stands for a name: its meaning, or the name itself.
func (s *Scope) resolve(name string) ast.Expr {
	if e, known := s.resolved[name]; known {
		return e
	}
	meaning, keepName := s.define(name)
	if keepName {
		s.named[name] = meaning
		s.order = append(s.order, name)
		meaning = verbatim(name)
	}
	s.resolved[name] = meaning
	return meaning
}

func (s *Scope) define(name string) (meaning ast.Expr, keepName bool) {
	f, isFact := s.library.facts[name]
	switch {
	case isFact:
		meaning = s.expand(f.tree, names{})
		return meaning, leaf(meaning) == "" && (f.shared || s.nameAll && len(source(meaning, oneLine)) > short)
	case name == Row && s.lookup != "":
		return verbatim(s.lookup), true
	case s.library.options[name]:
		return s.option(name)
	}
	return verbatim(name), false
}
