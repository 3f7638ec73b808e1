package rule

import (
	"slices"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/statute-dev/statute/internal/check"
)

func findingsOf(violations ...Violation) []check.Finding {
	echo := Check[[]Violation]{Name: "rule/word", Denies: true, Message: "{path} is {value}", Remedy: "mend it", Finds: slices.Clone[[]Violation]}
	r := Rule[[]Violation]{Checks: []Check[[]Violation]{echo}}
	return r.Bind(func(check.Request) ([]Violation, bool) { return violations, true }, nil).Evaluate(check.Request{})
}

func TestAViolationBecomesAFinding(t *testing.T) {
	for name, test := range map[string]struct {
		violation Violation
		want      check.Finding
	}{
		"braces in a value stay": {
			Violation{Path: "a", Details: Details{"value": "{path}"}},
			check.Finding{Path: "a", Severity: check.Error, Message: "a is {path}; mend it", PublicMessage: "a is {path}; mend it"},
		},
		"a private detail is not public": {
			Violation{Advisory: true, Details: Details{"value": "x"}, Private: Details{"value": "y"}},
			check.Finding{Severity: check.Warning, Message: " is y; mend it", PublicMessage: " is x; mend it"},
		},
		"a waiver is an exception": {
			Violation{Waiver: "hand-over"},
			check.Finding{Severity: check.Error, Exception: "hand-over", Message: " is ; mend it", PublicMessage: " is ; mend it"},
		},
	} {
		test.want.Check = "rule/word"
		if diff := gocmp.Diff([]check.Finding{test.want}, findingsOf(test.violation)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestAdvisoryViolationsDoNotCrowdOutADenial(t *testing.T) {
	violations := append(slices.Repeat([]Violation{{Advisory: true}}, 1000), Violation{})
	if got := findingsOf(violations...); len(got) != MaxRepeats || got[MaxRepeats-1].Severity != check.Error {
		t.Errorf("got %d findings, and the last is %+v", len(got), got[len(got)-1])
	}
}
