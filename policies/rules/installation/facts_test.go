package installation

import (
	"regexp"
	"testing"

	"github.com/statute-dev/statute/internal/check"
)

func TestEachFaultSaysWhatToDo(t *testing.T) {
	checks := []check.Check{Unregistered(), Unreachable(), StaleEntries(), StaleConfig(), Untested()}
	for want, observed := range map[string]Observed{
		"^$": {Static: true, Distrust: "a guess"},
		"^install/unregistered: registration.mode is Disabled; set it":            {Disabled: true, Unregistered: []string{"a"}},
		"^install/unregistered: a, and b; .*render --apply":                       {Static: true, Unregistered: []string{"a", "b"}},
		"^install/unreachable: [^;]*no replica; check the pods":                   {Unreached: true},
		`^install/unreachable: .* CA does not verify its certificate \(expired\)`: {Unreached: true, Distrust: "expired"},
		"^install/stale-entries: .*leader's log$":                                 {StaleEntries: true},
		"^install/stale-config: .*rollout restart":                                {StaleConfig: true},
		"^install/untested: a; .*install/untested: b; ":                           {Untested: []string{"a", "b"}},
	} {
		got := ""
		for _, f := range check.Run(checks, check.Doctor, observed) {
			got += f.Check + ": " + f.Message
		}
		if !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("got %q, want %s", got, want)
		}
	}
}
