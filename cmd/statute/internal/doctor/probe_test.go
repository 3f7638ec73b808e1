package doctor

import (
	"regexp"
	"testing"
)

func TestEachFindingSaysWhatToDo(t *testing.T) {
	for want, fail := range map[string]func(*examination){
		"^install/unreachable: [^;]*no replica; check the pods":                   func(e *examination) { e.failUnreachable("") },
		`^install/unreachable: .* CA does not verify its certificate \(expired\)`: func(e *examination) { e.failUnreachable("expired") },
		"^install/stale-entries: .*no webhook covers a, b, .*leader's log$":       func(e *examination) { e.failStaleWebhooks([]string{"a", "b"}) },
		"^install/stale-entries: .*render --apply": func(e *examination) {
			e.settings.Chart.Registration.Mode = "static"
			e.failStaleWebhooks(nil)
		},
	} {
		e := &examination{}
		fail(e)
		if got := e.Findings[0].Check + ": " + e.Findings[0].Message; !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("got %q, want %s", got, want)
		}
	}
}
