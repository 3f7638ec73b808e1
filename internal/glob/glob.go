// Package glob matches names against patterns, in Go and in CEL alike.
// A * stands for any run of characters and a ? for one. Nothing else is special.
package glob

import (
	"regexp"
	"slices"
	"strings"
)

// Pattern is a compiled glob.
type Pattern struct {
	source string
	// Most patterns are a core with at most a star on either side. The others have a matcher.
	core               string
	openStart, openEnd bool
	matcher            *regexp.Regexp
}

// New compiles patterns.
func New(sources ...string) List {
	all := make(List, len(sources))
	for i, source := range sources {
		p := &all[i]
		p.source = strings.ToValidUTF8(source, "?")
		p.core, p.openStart = strings.CutPrefix(p.source, "*")
		p.core, p.openEnd = strings.CutSuffix(p.core, "*")
		if strings.ContainsAny(p.core, "*?") {
			p.matcher = regexp.MustCompile(all[i : i+1].Regexp())
		}
	}
	return all
}

// Format refuses the empty pattern, which is most often an unset variable.
func (Pattern) Format() (pattern, want string) {
	return `^[\s\S]+$`, "a name or a glob"
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Pattern) UnmarshalText(source []byte) error {
	*p = New(string(source))[0]
	return nil
}

// MarshalText implements encoding.TextMarshaler.
func (p Pattern) MarshalText() ([]byte, error) { return []byte(p.source), nil }

func (p Pattern) String() string { return p.source }

// Match reports whether the whole name matches.
func (p *Pattern) Match(name string) bool {
	switch {
	case p.matcher != nil:
		return p.matcher.MatchString(name)
	case p.openStart && p.openEnd:
		return strings.Contains(name, p.core)
	case p.openStart:
		return strings.HasSuffix(name, p.core)
	case p.openEnd:
		return strings.HasPrefix(name, p.core)
	}
	return name == p.core
}

// List matches what any of its patterns matches.
type List []Pattern

// Match reports whether some pattern matches.
func (l List) Match(name string) bool {
	return slices.ContainsFunc(l, func(p Pattern) bool { return p.Match(name) })
}

// Strings returns the patterns as they were written.
func (l List) Strings() []string {
	sources := []string{}
	for _, p := range l {
		sources = append(sources, p.source)
	}
	return sources
}

// Admits is Match, except that an empty list sets no limit.
func (l List) Admits(name string) bool { return len(l) == 0 || l.Match(name) }

// Regexp is Match for CEL, and empty for an empty list.
func (l List) Regexp() string { return l.regexp(`(?s)^(?:`, `.`, `)$`) }

// JoinedRegexp matches names that are joined by NUL if some name matches. One
// match of a long text costs CEL far less than one of each name.
func (l List) JoinedRegexp() string { return l.regexp(`(?:^|\x00)(?:`, `[^\x00]`, `)(?:\x00|$)`) }

func (l List) regexp(start, character, end string) string {
	if len(l) == 0 {
		return ""
	}
	translate := strings.NewReplacer(`\\`, `\\`, `\*`, character+"*", `\?`, character)
	choices := make([]string, len(l))
	for i, p := range l {
		choices[i] = translate.Replace(regexp.QuoteMeta(p.source))
	}
	return start + strings.Join(choices, "|") + end
}

// Subjects names the authors of requests.
type Subjects struct {
	Users  List `json:"users"`
	Groups List `json:"groups"`
}

// With returns the union of two sets of subjects.
func (s Subjects) With(more Subjects) Subjects {
	return Subjects{slices.Concat(s.Users, more.Users), slices.Concat(s.Groups, more.Groups)}
}

// Match reports whether the user, or one of the groups, is named.
func (s Subjects) Match(user string, groups []string) bool {
	return s.Users.Match(user) || slices.ContainsFunc(groups, s.Groups.Match)
}
