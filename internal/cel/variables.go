package cel

import "github.com/google/cel-go/common/ast"

// Variables writes the expressions of one built-in policy, in which facts are variables.
type Variables struct {
	scope *Scope
	used  map[string]bool
}

// Variable is one fact.
type Variable struct{ Name, Expression string }

// Variables returns a writer for the resources that have these options.
func (l *Library) Variables(options Options) *Variables {
	scope := l.Scope([]Options{options}, "")
	scope.nameAll = true
	return &Variables{scope: scope, used: map[string]bool{}}
}

// Source returns an expression of any type.
func (v *Variables) Source(e Expr) string {
	return source(v.qualify(v.scope.expandSource(e)), wrapped)
}

// Used lists the variables that the expressions so far read, each after those that it reads.
func (v *Variables) Used() []Variable {
	var all []Variable
	for _, name := range v.scope.order {
		if v.used[name] {
			all = append(all, Variable{name, source(v.qualify(v.scope.named[name]), wrapped)})
		}
	}
	return all
}

func (v *Variables) qualify(e ast.Expr) ast.Expr {
	name := leaf(e)
	if v.scope.named[name] == nil {
		return rewrite(e, v.qualify)
	}
	if !v.used[name] {
		v.used[name] = true
		v.qualify(v.scope.named[name])
	}
	return verbatim("variables." + name)
}
