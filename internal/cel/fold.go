package cel

import (
	"slices"
	"strconv"
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
)

const (
	isTrue  = "true"
	isFalse = "false"
	noItems = "[]"
)

func truth(b bool) ast.Expr { return verbatim(strconv.FormatBool(b)) }

// isData is true for a constant string, list or whole number. Two are equal only if they are spelled alike.
func isData(e ast.Expr) bool {
	_, isNumber := number(e)
	return isNumber || isText(e) || strings.HasPrefix(leaf(e), "[")
}

func number(e ast.Expr) (int, bool) {
	n, err := strconv.Atoi(leaf(e))
	return n, err == nil
}

func isText(e ast.Expr) bool { return strings.HasPrefix(leaf(e), `"`) }

func isEmpty(e ast.Expr) bool { return leaf(e) == noItems || leaf(e) == `""` }

// fold drops what constants make unreachable. The parts of e are folded already.
func fold(e ast.Expr) ast.Expr {
	args := parts(e)
	switch name := function(e); {
	case name == operators.LogicalNot && function(args[0]) == operators.LogicalNot:
		return parts(args[0])[0]
	case name == operators.LogicalNot && isConstant(args[0]):
		return truth(leaf(args[0]) == isFalse)
	case name == isolated && isConstant(args[0]):
		return args[0]
	case (name == operators.Equals || name == operators.NotEquals) && isData(args[0]) && isData(args[1]):
		return truth((leaf(args[0]) == leaf(args[1])) == (name == operators.Equals))
	case name == operators.In && leaf(args[1]) == noItems:
		return truth(false)
	case name == operators.Add && isEmpty(args[0]):
		return args[1]
	case name == operators.Add && isEmpty(args[1]):
		return args[0]
	case name == operators.Add && isText(args[0]) && isText(args[1]):
		return verbatim(strings.TrimSuffix(leaf(args[0]), `"`) + strings.TrimPrefix(leaf(args[1]), `"`))
	case name == operators.Add && leaf(args[1]) == "1":
		// A fact that calls itself counts its depth so.
		if n, isNumber := number(args[0]); isNumber {
			return verbatim(strconv.Itoa(n + 1))
		}
	case isLoop(e):
		return foldLoop(e)
	}
	return e
}

func isConstant(e ast.Expr) bool { return leaf(e) == isTrue || leaf(e) == isFalse }

// foldChain expands the terms of an && or an ||, up to the first that decides it.
func foldChain(e ast.Expr, expand func(ast.Expr) ast.Expr) ast.Expr {
	neutral, decisive := isTrue, isFalse
	if function(e) == operators.LogicalOr {
		neutral, decisive = isFalse, isTrue
	}
	var chain ast.Expr
	var seen []string
	for _, term := range terms(e, function(e)) {
		term = expand(term)
		text := source(term, oneLine)
		switch {
		case text == decisive:
			return term
		case text == neutral || slices.Contains(seen, text):
		case chain == nil:
			chain = term
		default:
			chain = call(function(e), chain, term)
		}
		seen = append(seen, text)
	}
	if chain == nil {
		return verbatim(neutral)
	}
	return chain
}

// foldChoice expands only the branch that a constant picks.
func foldChoice(e ast.Expr, expand func(ast.Expr) ast.Expr) ast.Expr {
	args := parts(e)
	test := expand(args[0])
	switch leaf(test) {
	case isTrue:
		return expand(args[1])
	case isFalse:
		return expand(args[2])
	}
	then, otherwise := expand(args[1]), expand(args[2])
	if leaf(then) != "" && leaf(then) == leaf(otherwise) {
		return then
	}
	return call(operators.Conditional, test, then, otherwise)
}

func foldLoop(e ast.Expr) ast.Expr {
	args := parts(e)
	empty := leaf(args[0]) == noItems
	body := leaf(args[len(args)-1])
	switch name := function(e); {
	case name == operators.Exists && (empty || body == isFalse):
		return truth(false)
	case name == operators.All && (empty || body == isTrue):
		return truth(true)
	case empty:
		return args[0]
	}
	return e
}
