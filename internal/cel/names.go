package cel

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
)

// isBuiltIn is true for the names that the API server gives an expression, and for the functions that Kubernetes 1.30 has.
func isBuiltIn(name string) bool {
	return slices.Contains([]string{
		"object", "oldObject", "request", Row, isolated,
		"map", "list", "string", "int", "double", "dyn", "timestamp", "duration",
		"has", "type", "size", "exists", "all", "filter", "sum", "join", "orValue",
		"matches", "contains", "startsWith", "lowerAscii", "replace", "substring",
	}, name)
}

func (l *Library) isDeclared(name string) bool {
	_, isFact := l.facts[name]
	return isFact || l.options[name] || isBuiltIn(name)
}

func (l *Library) checkFact(f fact) error {
	var visible []string
	for _, p := range f.parameters {
		if l.isDeclared(p.name) {
			return fmt.Errorf("has a parameter that hides %s", p.name)
		}
		if !p.isVariable {
			visible = append(visible, p.name)
		}
	}
	return l.checkNames(f.tree, visible)
}

// checkNames returns the first name that is neither declared nor among the visible variables and parameters.
func (l *Library) checkNames(e ast.Expr, visible []string) error {
	if slices.Contains(visible, leaf(e)) {
		return nil
	}
	name, args := cmp.Or(leaf(e), function(e)), parts(e)
	_, isOperator := operators.FindReverse(name)
	isOperator = isOperator || strings.ContainsAny(name, "?")
	switch f, isFact := l.facts[name]; {
	case isFact && len(f.parameters) != len(args):
		return fmt.Errorf("gives %s %d arguments, and it takes %d", name, len(args), len(f.parameters))
	case name != "" && !isOperator && !l.isDeclared(name):
		return fmt.Errorf("reads the unknown name %s", name)
	}
	for i, arg := range args {
		if !l.takesVariable(e, i) {
			if err := l.checkNames(arg, visible); err != nil {
				return err
			}
			continue
		}
		if leaf(arg) == "" || l.isDeclared(leaf(arg)) {
			return fmt.Errorf("gives %s a variable that is no new name: %s", name, source(arg, oneLine))
		}
		visible = append(slices.Clip(visible), leaf(arg))
	}
	return nil
}

// takesVariable reports whether a part of e names a variable for the parts after it.
func (l *Library) takesVariable(e ast.Expr, part int) bool {
	if f, isFact := l.facts[function(e)]; isFact {
		return f.parameters[part].isVariable
	}
	return isLoop(e) && part == 1
}

// names says what the parameters and variables of one fact stand for, where it is expanded.
type names struct {
	meanings map[string]ast.Expr
	// chosen has the variables that the caller has named.
	chosen map[string]ast.Expr
	// taken are the variables around this place in the output. A new one must differ, or it would capture an argument's.
	taken []string
}

// with returns the names inside a loop, and what its variable is called in the output.
func (n names) with(variable string) (names, ast.Expr) {
	output := n.chosen[variable]
	if output == nil {
		name := variable
		for i := 2; slices.Contains(n.taken, name); i++ {
			name = variable + strconv.Itoa(i)
		}
		output = verbatim(name)
		n.taken = append(slices.Clip(n.taken), name)
	}
	meanings := map[string]ast.Expr{}
	maps.Copy(meanings, n.meanings)
	meanings[variable] = output
	n.meanings = meanings
	return n, output
}
