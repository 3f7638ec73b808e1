package reconcilerequest

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/statute-dev/statute/internal/text"
	"github.com/statute-dev/statute/policies/rule"
)

// maxTypos is how many letters may be added, dropped or changed.
const maxTypos = 2

// unknownKey warns of a new annotation that is nearly the request key, or a companion.
var unknownKey = rule.Check[annotationWrite]{
	Name:    "reconcile-request/unknown-key",
	Summary: "An annotation is nearly the key that the controller reads.",
	Message: "no controller reads {key}",
	Remedy:  "use {meant}",
	Finds: func(w annotationWrite) (violations []rule.Violation) {
		for _, key := range slices.Sorted(maps.Keys(w.now)) {
			_, isOld := w.was[key]
			if meant := w.meantBy(key); meant != "" && !isOld {
				violations = append(violations, rule.Violation{Path: annotation(key).String(), Details: rule.Details{"key": text.Plain(key), "meant": meant}})
			}
		}
		return violations
	},
	CEL: rule.CheckCEL{
		// CEL cannot count typos.
		Sends: "mayAddTypo",
	},
}

// meantBy returns the key of which another is a misspelling, or "".
func (o *Options) meantBy(key string) string {
	if slices.Contains(o.knownKeys(), text.LowerASCII(key)) {
		return ""
	}
	near := slices.DeleteFunc(o.readKeys(), func(meant string) bool {
		return prefixOf(meant) != prefixOf(key) || text.Distance(key, meant) > maxTypos
	})
	return text.Nearest(key, near)
}

func prefixOf(key string) string { return text.LowerASCII(key[:strings.Index(key, "/")+1]) }

// typoPattern matches each misspelling, in lower case, and few other keys. Two typos leave one third of a name whole.
func (o *Options) typoPattern() string {
	var choices []string
	for _, key := range foldAll(o.readKeys()) {
		name := strings.TrimPrefix(key, prefixOf(key))
		third := len(name) / (maxTypos + 1)
		start, middle, end := regexp.QuoteMeta(name[:third]), regexp.QuoteMeta(name[third:2*third]), regexp.QuoteMeta(name[2*third:])
		choices = append(choices, fmt.Sprintf("%s(%s[^/]{0,%d}|[^/]{0,%d}%s[^/]{0,%d}|[^/]{0,%d}%s)", regexp.QuoteMeta(prefixOf(key)),
			start, len(name)-third+maxTypos, third+maxTypos, middle, len(name)-2*third+maxTypos, 2*third+maxTypos, end))
	}
	return "^(" + strings.Join(choices, "|") + ")$"
}
