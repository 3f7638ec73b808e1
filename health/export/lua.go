package export

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/fieldpath"
)

// lua writes Lua 5.1.
type lua struct {
	isText func(fieldpath.Path) bool
}

// The functions that a script gets if it calls them.
const (
	luaIs = `local function is(value, ...)
  for _, pattern in ipairs({...}) do
    if value ~= nil and string.find(string.lower(tostring(value)), pattern) then return true end
  end
end`
	luaSome = `local function some(items, test)
  for _, item in pairs(items or {}) do
    if test(item) then return true end
  end
end`
)

func (lua) and(tests ...string) string { return strings.Join(operands(tests, no, yes), " and ") }

func (lua) or(tests ...string) string {
	tests = operands(tests, yes, no)
	if len(tests) == 1 {
		return tests[0]
	}
	return "(" + strings.Join(tests, " or ") + ")"
}

func (lua) not(test string) string {
	return cmp.Or(map[string]string{yes: no, no: yes}[test], "not ("+test+")")
}

func (lua) has(path fieldpath.Path) string { return luaValue(path) + " ~= nil" }

func (l lua) number(path fieldpath.Path) string {
	if l.isText(path) {
		return `(tonumber(string.match(` + luaValue(path) + ` or "", "^%d+") or "") or 0)`
	}
	return "(" + luaValue(path) + " or 0)"
}

func (l lua) matches(path fieldpath.Path, words health.Words, spelling spelling) string {
	if parent, step, rest := cutList(path); step != "" {
		return "some(" + luaValue(parent) + ", function(item) return " + l.matches(append(fieldpath.Path{"item"}, rest...), words, spelling) + " end)"
	}

	value := luaValue(path)
	oneOf := func(words []string) string {
		if spelling == exact && arePlain(words) {
			return l.or(mapped(words, func(word string) string { return value + " == " + luaString(spelled(word)) })...)
		}
		return "is(" + value + ", " + strings.Join(mapped(words, luaPattern), ", ") + ")"
	}
	includes, excludes := words.Globs()
	switch {
	case excludes == nil:
		return oneOf(includes)
	case includes != nil:
		return l.and(oneOf(includes), l.not(oneOf(excludes)))
	case value == "c.status" && spelling == exact && len(excludes) == 1:
		return value + " ~= " + luaString(spelled(excludes[0]))
	}
	return l.and(value+" ~= nil", value+` ~= ""`, l.not(oneOf(excludes)))
}

// luaValue is nil if a parent is absent.
func luaValue(path fieldpath.Path) string {
	value := cmp.Or(map[string]string{"spec": "(obj.spec or {})", "metadata": "obj.metadata"}[path[0]], path[0])
	for i, key := range path[1:] {
		if i > 0 {
			value = "(" + value + " or {})"
		}
		if isName(key) {
			value += "." + key
		} else {
			value += "[" + luaString(key) + "]"
		}
	}
	return value
}

func luaPattern(glob string) string {
	if strings.Trim(glob, "*") == "" {
		return `"."`
	}
	var pattern strings.Builder
	for _, r := range strings.ToLower(glob) {
		switch {
		case r == '*':
			pattern.WriteString(".*")
		case r == '?':
			// One character of UTF-8.
			pattern.WriteString("[^\x80-\xbf][\x80-\xbf]*")
		case slices.Contains([]rune("^$()%.[]+-"), r):
			pattern.WriteString("%" + string(r))
		default:
			pattern.WriteRune(r)
		}
	}
	return luaString("^" + pattern.String() + "$")
}

// luaString escapes in decimal, since Lua 5.1 has no other way.
func luaString(text string) string {
	var out strings.Builder
	for _, b := range []byte(text) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' {
			fmt.Fprintf(&out, `\%03d`, b)
		} else {
			out.WriteByte(b)
		}
	}
	return `"` + out.String() + `"`
}
