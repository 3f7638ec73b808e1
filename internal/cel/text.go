package cel

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"

	"github.com/statute-dev/statute/internal/format"
)

// F formats an expression. Users' text must go through Quote first.
func F(format string, args ...any) Expr { return Expr(fmt.Sprintf(format, args...)) }

// And stops at the first false term, so cheap and selective terms go first.
func And(terms ...Expr) Expr { return join(terms, " && ", isTrue, isFalse) }

// Or stops at the first true term.
func Or(terms ...Expr) Expr { return join(terms, " || ", isFalse, isTrue) }

// Not negates e.
func Not(e Expr) Expr {
	switch e {
	case isTrue:
		return isFalse
	case isFalse:
		return isTrue
	}
	return "!(" + e + ")"
}

// Isolate keeps the shared facts in e from being computed outside of it.
func Isolate(e Expr) Expr { return isolated + "(" + e + ")" }

func join(terms []Expr, operator string, neutral, decisive Expr) Expr {
	terms = slices.DeleteFunc(slices.Clone(terms), func(term Expr) bool { return term == neutral })
	switch {
	case slices.Contains(terms, decisive):
		return decisive
	case len(terms) == 0:
		return neutral
	}
	return Expr("(" + strings.Join(format.Strings(terms), ")"+operator+"(") + ")")
}

// ForPeople prints an expression that names no facts, with no needless parentheses and with single quotes.
func ForPeople(text string) string {
	tree, err := parse(Expr(text))
	if err != nil {
		panic(err)
	}
	return source(requoted(tree), oneLine)
}

// requoted also escapes the ${ that Flux would take for a variable.
func requoted(e ast.Expr) ast.Expr {
	if function(e) == operators.OptSelect {
		return call(operators.OptSelect, requoted(parts(e)[0]), parts(e)[1])
	}
	if function(e) == operators.LogicalNot && parts(e)[0].AsCall().IsMemberFunction() {
		// The printer would put a method's call in parentheses.
		return verbatim("!" + source(requoted(parts(e)[0]), oneLine))
	}
	if text, isText := e.AsLiteral().(types.String); isText {
		quoted := strconv.QuoteToASCII(string(text))
		return verbatim("'" + strings.NewReplacer("'", `\'`, "${", `\u0024{`).Replace(quoted[1:len(quoted)-1]) + "'")
	}
	return rewrite(e, requoted)
}
