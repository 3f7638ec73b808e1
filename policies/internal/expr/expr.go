// Package expr builds CEL for matchConditions.
//
// An evaluation error is a refusal under failurePolicy Fail, so everything
// built here is total: it tests for presence and type before it reads. It uses
// nothing that Kubernetes 1.30 lacks.
package expr

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Expr is CEL source that can be an operand of && and || as it stands.
type Expr string

// The constants, which And, Or and Not fold away.
const (
	True  Expr = "true"
	False Expr = "false"
)

// F formats an expression. Users' text must go through Quote or Literal first.
func F(format string, args ...any) Expr {
	return Expr(fmt.Sprintf(format, args...))
}

// Bool turns a fact known now into a constant.
func Bool(b bool) Expr {
	if b {
		return True
	}
	return False
}

// And stops at the first false term, so cheap and selective terms go first.
func And(terms ...Expr) Expr { return join(terms, "&&", True, False) }

// Or stops at the first true term.
func Or(terms ...Expr) Expr { return join(terms, "||", False, True) }

func join(terms []Expr, operator string, neutral, decisive Expr) Expr {
	var kept []string
	for _, term := range terms {
		if term == decisive {
			return decisive
		}
		if term != neutral && !slices.Contains(kept, string(term)) {
			kept = append(kept, string(term))
		}
	}
	switch {
	case len(kept) == 0:
		return neutral
	case len(kept) == 1 || operator == "&&":
		return Expr(strings.Join(kept, operator))
	}
	return Expr("(" + strings.Join(kept, operator) + ")")
}

// Not negates e.
func Not(e Expr) Expr {
	if e == True || e == False {
		return Bool(e == False)
	}
	return "!(" + e + ")"
}

// Let names a value inside body. matchConditions have no cel.bind.
func Let(name string, value, body Expr) Expr {
	if body == True || body == False {
		return body
	}
	return F("[%s].exists(%s,%s)", value, name, body)
}

// Exists is true if body holds for some item of a list or key of a map.
func Exists(in Expr, name string, body Expr) Expr {
	if body == False {
		return False
	}
	return F("%s.exists(%s,%s)", in, name, body)
}

// Same is equality at a fixed cost. The API server charges == by string length,
// which can exhaust the budget inside a loop.
func Same(a, b Expr) Expr { return F("%s in [%s]", a, b) }

// In tests membership in a fixed set of strings.
func In[S ~string](value Expr, set []S) Expr {
	if len(set) == 0 {
		return False
	}
	return F("%s in %s", value, Strings(set))
}

// Strings is a list literal.
func Strings[S ~string](items []S) Expr {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = string(Quote(string(item)))
	}
	return Expr("[" + strings.Join(quoted, ",") + "]")
}

// forbidden makes Flux delete an object when an error contains it, and the API
// server echoes an expression that fails.
const forbidden = "immutable"

// Quote is a string literal in plain ASCII.
func Quote(text string) Expr {
	var out strings.Builder
	out.WriteByte('\'')
	for i, r := range text {
		word := strings.EqualFold(text[i:min(len(text), i+len(forbidden))], forbidden)
		switch {
		case r == '\'' || r == '\\':
			out.WriteString(`\` + string(r))
		case r > 0xffff:
			fmt.Fprintf(&out, `\U%08x`, r)
		case word || r < ' ' || r > '~':
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	return Expr(out.String() + "'")
}

// Literal writes a JSON value. Every part is dyn, because Kubernetes refuses
// list and map literals of mixed types.
func Literal(value any) Expr {
	var parts []string
	text := "null"
	switch v := value.(type) {
	case string:
		text = string(Quote(v))
	case bool:
		text = strconv.FormatBool(v)
	case int64:
		text = strconv.FormatInt(v, 10)
	case float64:
		text = strconv.FormatFloat(v, 'e', -1, 64)
	case []any:
		for _, item := range v {
			parts = append(parts, string(Literal(item)))
		}
		text = "[" + strings.Join(parts, ",") + "]"
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			parts = append(parts, string(Quote(key)+":"+Literal(v[key])))
		}
		text = "{" + strings.Join(parts, ",") + "}"
	}
	return Expr("dyn(" + text + ")")
}
