// Package glob matches names against patterns, in Go and in CEL alike.
// A * stands for any run of characters and a ? for one. Nothing else is special.
package glob

import (
	"regexp"
	"slices"
	"strings"

	"github.com/statute-dev/statute/policies/internal/expr"
)

// Pattern is a glob as it is written in the config.
type Pattern string

// Format refuses the empty pattern, which is most often an unset variable.
func (Pattern) Format() (pattern, want string) {
	return `^[\s\S]+$`, "a name or a glob"
}

// Set matches what any of its patterns matches.
type Set struct {
	exact []string
	wild  *regexp.Regexp
}

// Compile prepares patterns for matching.
func Compile(patterns []Pattern) Set {
	var set Set
	var wild []string
	translate := strings.NewReplacer(`\\`, `\\`, `\*`, `.*`, `\?`, `.`)
	for _, p := range patterns {
		if strings.ContainsAny(string(p), "*?") {
			wild = append(wild, translate.Replace(regexp.QuoteMeta(strings.ToValidUTF8(string(p), "?"))))
		} else {
			set.exact = append(set.exact, string(p))
		}
	}
	if wild != nil {
		set.wild = regexp.MustCompile(`(?s)^(?:` + strings.Join(wild, "|") + `)$`)
	}
	return set
}

// Empty reports whether the set has no pattern.
func (s Set) Empty() bool { return s.exact == nil && s.wild == nil }

// Match reports whether name matches.
func (s Set) Match(name string) bool {
	return slices.Contains(s.exact, name) || s.wild != nil && s.wild.MatchString(name)
}

// Filter is Match in CEL.
func (s Set) Filter(name expr.Expr) expr.Expr {
	if s.wild == nil {
		return expr.In(name, s.exact)
	}
	return expr.Or(expr.In(name, s.exact), expr.F("%s.matches(%s)", name, expr.Quote(s.wild.String())))
}
