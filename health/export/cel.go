package export

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/text"
)

// cel writes what Flux 2.5 has: optional fields and the string functions.
type cel struct {
	isText func(fieldpath.Path) bool
}

func (cel) and(tests ...string) string { return strings.Join(operands(tests, no, yes), " && ") }

func (cel) or(tests ...string) string {
	tests = operands(tests, yes, no)
	if len(tests) == 1 {
		return tests[0]
	}
	return "(" + strings.Join(tests, " || ") + ")"
}

func (cel) not(test string) string {
	return cmp.Or(map[string]string{yes: no, no: yes}[test], "!("+test+")")
}

func (cel) has(path fieldpath.Path) string { return celOptional(path) + ".hasValue()" }

func (l cel) number(path fieldpath.Path) string {
	switch {
	case path.String() == "metadata.generation":
		return path.String()
	case l.isText(path):
		return "int(" + celValue(path, "'0'") + ".split('-')[0].split('/')[0])"
	}
	return celValue(path, "0")
}

func (l cel) matches(path fieldpath.Path, words health.Words, spelling spelling) string {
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

// celString has single quotes, and escapes the $ that Flux would take for a variable.
func celString(word string) string {
	quoted := strconv.QuoteToASCII(strings.ToValidUTF8(word, "?"))
	return "'" + strings.NewReplacer("'", `\'`, "${", `\u0024{`).Replace(quoted[1:len(quoted)-1]) + "'"
}
