package export

import (
	"regexp"
	"slices"
	"strings"

	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/text"
)

// fluxCEL writes what Flux 2.5 has: optional fields and the string functions.
type fluxCEL struct {
	isText func(fieldpath.Path) bool
}

func (fluxCEL) and(tests ...string) string { return string(cel.And(expressions(tests)...)) }
func (fluxCEL) or(tests ...string) string  { return string(cel.Or(expressions(tests)...)) }
func (fluxCEL) not(test string) string     { return string(cel.Not(cel.Expr(test))) }

func expressions(tests []string) []cel.Expr {
	return mapped(tests, func(test string) cel.Expr { return cel.Expr(test) })
}

func (fluxCEL) has(path fieldpath.Path) string { return celOptional(path) + ".hasValue()" }

func (l fluxCEL) number(path fieldpath.Path) string {
	switch {
	case path.String() == "metadata.generation":
		return path.String()
	case l.isText(path):
		return "int(" + celValue(path, "'0'") + ".split('-')[0].split('/')[0])"
	}
	return celValue(path, "0")
}

func (l fluxCEL) matches(path fieldpath.Path, words health.Words, spelling spelling) string {
	switch parent, step, rest := cutList(path); step {
	case fieldpath.Each:
		return celValue(parent, "[]") + ".exists(item, " + l.matches(append(fieldpath.Path{"item"}, rest...), words, spelling) + ")"
	case health.AnyKey:
		entries := celValue(parent, "{}")
		return entries + ".exists(key, " + l.matches(append(fieldpath.Path{entries + "[key]"}, rest...), words, spelling) + ")"
	}

	value := celValue(path, "''")
	includes, excludes := words.Globs()
	if path[0] == "c" && path[1] != "reason" && spelling == exact {
		// Each condition has those two.
		value = path.String()
		if includes == nil && len(excludes) == 1 {
			return value + " != " + celString(spelled(excludes[0]))
		}
	}
	if spelling == anyCase && !l.isText(path) && !slices.Contains([]string{"c.type", "c.reason"}, path.String()) {
		value = "string(" + value + ")"
	}
	test := value + " != ''"
	if includes != nil && !slices.Contains(includes, "*") {
		test = celOneOf(value, includes, spelling)
	}
	if excludes != nil {
		test = l.and(test, l.not(celOneOf(value, excludes, spelling)))
	}
	return test
}

func celOneOf(value string, words []string, spelling spelling) string {
	if !arePlain(words) {
		wildcards := strings.NewReplacer(`\\`, `\\`, `\*`, ".*", `\?`, ".")
		patterns := mapped(words, func(word string) string { return wildcards.Replace(regexp.QuoteMeta(word)) })
		return value + ".matches(" + celString("(?is)^("+strings.Join(patterns, "|")+")$") + ")"
	}
	if spelling == exact {
		words = mapped(words, spelled)
	} else {
		value, words = value+".lowerAscii()", mapped(words, text.LowerASCII)
	}
	if len(words) == 1 {
		return value + " == " + celString(words[0])
	}
	return value + " in [" + strings.Join(mapped(words, celString), ", ") + "]"
}

func celValue(path fieldpath.Path, absent string) string {
	if len(path) == 1 {
		return path[0]
	}
	return celOptional(path) + ".orValue(" + absent + ")"
}

func celOptional(path fieldpath.Path) string {
	return path[0] + strings.Join(mapped(path[1:], func(key string) string {
		if isName(key) {
			return ".?" + key
		}
		return "[?" + celString(key) + "]"
	}), "")
}

func celString(word string) string { return string(cel.Quote(word)) }
