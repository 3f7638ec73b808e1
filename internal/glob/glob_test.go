package glob

import (
	"regexp"
	"testing"
)

func TestAPatternMeansTheSameInEachForm(t *testing.T) {
	for _, test := range []struct {
		pattern, name string
		want          bool
	}{
		{"a.b", "a.b", true},
		{"a.b", "axb", false},
		{"a", "ab", false},
		{"*.com", "a/b\n.com", true},
		{"caf?", "café", true},
		{"caf?", "caf", false},
		{`[a]\*`, `[a]\b`, true},
		{`[a]*`, "a", false},
	} {
		list := New(test.pattern)
		alone := regexp.MustCompile(list.Regexp()).MatchString(test.name)
		joined := regexp.MustCompile(list.JoinedRegexp()).MatchString("x\x00" + test.name + "\x00y")
		if list.Match(test.name) != test.want || alone != test.want || joined != test.want {
			t.Errorf("%q on %q: %t in Go, %t alone and %t among others", test.pattern, test.name, list.Match(test.name), alone, joined)
		}
	}
}
