package cel

import (
	"regexp"
	"slices"
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/parser"
)

// verbatim is a leaf that prints as it stands: a name, or a constant of any size.
func verbatim[S ~string](source S) ast.Expr {
	return ast.NewExprFactory().NewIdent(0, string(source))
}

// leaf returns the source of a name or a constant, and "" for anything else.
func leaf(e ast.Expr) string {
	if e.Kind() != ast.IdentKind {
		return ""
	}
	return e.AsIdent()
}

func call(function string, args ...ast.Expr) ast.Expr {
	return ast.NewExprFactory().NewCall(0, function, args...)
}

func method(target ast.Expr, function string, args ...ast.Expr) ast.Expr {
	return ast.NewExprFactory().NewMemberCall(0, function, target, args...)
}

// function returns the name of a call's function or operator, and "" for anything else.
func function(e ast.Expr) string {
	if e.Kind() != ast.CallKind {
		return ""
	}
	return e.AsCall().FunctionName()
}

func isLoop(e ast.Expr) bool {
	return slices.Contains([]string{operators.Exists, operators.All, operators.Map, operators.Filter}, function(e))
}

// parts lists what e is made of. A method's target comes first.
func parts(e ast.Expr) []ast.Expr {
	switch e.Kind() {
	case ast.CallKind:
		if c := e.AsCall(); c.IsMemberFunction() {
			return append([]ast.Expr{c.Target()}, c.Args()...)
		}
		return e.AsCall().Args()
	case ast.SelectKind:
		return []ast.Expr{e.AsSelect().Operand()}
	case ast.ListKind:
		return e.AsList().Elements()
	case ast.MapKind:
		var values []ast.Expr
		for _, entry := range e.AsMap().Entries() {
			values = append(values, entry.AsMapEntry().Value())
		}
		return values
	default:
		return nil
	}
}

// rewrite returns e with each of its parts changed.
func rewrite(e ast.Expr, change func(ast.Expr) ast.Expr) ast.Expr {
	var changed []ast.Expr
	for _, part := range parts(e) {
		changed = append(changed, change(part))
	}
	return rebuild(e, changed)
}

// rebuild returns e with other parts.
func rebuild(e ast.Expr, changed []ast.Expr) ast.Expr {
	build := ast.NewExprFactory()
	switch e.Kind() {
	case ast.CallKind:
		if e.AsCall().IsMemberFunction() {
			return method(changed[0], function(e), changed[1:]...)
		}
		return call(function(e), changed...)
	case ast.SelectKind:
		return build.NewSelect(0, changed[0], e.AsSelect().FieldName())
	case ast.ListKind:
		return build.NewList(0, changed, nil)
	case ast.MapKind:
		var entries []ast.EntryExpr
		for i, entry := range e.AsMap().Entries() {
			entries = append(entries, build.NewMapEntry(0, entry.AsMapEntry().Key(), changed[i], false))
		}
		return build.NewMap(0, entries)
	default:
		return e
	}
}

// terms lists the operands of a chain of one operator.
func terms(e ast.Expr, operator string) []ast.Expr {
	if function(e) != operator {
		return []ast.Expr{e}
	}
	var all []ast.Expr
	for _, part := range parts(e) {
		all = append(all, terms(part, operator)...)
	}
	return all
}

// deletionWord makes Flux delete an object when an error contains it, and the
// API server echoes an expression that fails.
var deletionWord = regexp.MustCompile(`(?i)immutable`)

const (
	oneLine = 1 << 30
	wrapped = 80
)

func source(e ast.Expr, width int) string {
	text, err := parser.Unparse(e, ast.NewSourceInfo(nil), parser.WrapOnColumn(width))
	if err != nil {
		panic(err)
	}
	return string(Escape(Expr(text)))
}

// Escape hides that word. It can only be in a string, where its first letter can be an escape.
func Escape(e Expr) Expr {
	return Expr(deletionWord.ReplaceAllStringFunc(string(e), func(word string) string {
		return strings.NewReplacer("i", `\u0069`, "I", `\u0049`).Replace(word[:1]) + word[1:]
	}))
}
