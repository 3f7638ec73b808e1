package check

import (
	"slices"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
)

func finding(faults ...Fault) []Check {
	return []Check{{
		Name: "rule/word", Severity: Error, MadeBy: Webhook | Scan, Message: "{path} is {value}", Remedy: "mend it", Waiver: "hand-over",
		Finds: In(func(string) []Fault { return faults }),
	}}
}

func TestRunMakesOnlyTheChecksOfItsJudgeAndOfItsFacts(t *testing.T) {
	checks := finding(Fault{})
	if Run(checks, Scan, "facts") == nil || Run(checks, Lint, "facts") != nil || Run(checks, Scan, 1) != nil {
		t.Error("another judge or another type of facts has a finding, or its own has none")
	}
}

func TestRunFillsInAFinding(t *testing.T) {
	for name, test := range map[string]struct {
		fault Fault
		want  Finding
	}{
		"braces in a value stay":         {Fault{Path: "a", Details: Details{"value": "{path}"}}, Finding{Path: "a", Severity: Error, Message: "a is {path}; mend it", PublicMessage: "a is {path}; mend it"}},
		"a private detail is not public": {Fault{Advisory: true, Details: Details{"value": "x"}, Private: Details{"value": "y"}}, Finding{Severity: Warning, Message: " is y; mend it", PublicMessage: " is x; mend it"}},
		"a waived hint":                  {Fault{Hint: true, Waived: true}, Finding{Severity: Hint, Exception: "hand-over", Message: " is ; mend it", PublicMessage: " is ; mend it"}},
	} {
		test.want.Check = "rule/word"
		if diff := gocmp.Diff([]Finding{test.want}, Run(finding(test.fault), Webhook, "facts")); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestAdvisoryFaultsDoNotCrowdOutADenial(t *testing.T) {
	faults := append(slices.Repeat([]Fault{{Advisory: true}}, 1000), Fault{})
	if got := Run(finding(faults...), Webhook, "facts"); len(got) != maxRepeats || got[maxRepeats-1].Severity != Error {
		t.Errorf("got %d findings, and the last is %+v", len(got), got[len(got)-1])
	}
}

func TestText(t *testing.T) {
	for want, f := range map[string]Finding{
		"a/b: it is immu-table (policy p)":              {Action: ActionDeny, Message: "it is immutable"},
		"a/b: would be denied in Enforce: m (policy p)": {Action: ActionWarn, Message: "m"},
		"a/b: m (policy p)":                             {Action: ActionWarn, Message: "m", Advisory: true},
	} {
		f.Check, f.Policy = "a/b", "p"
		if got := f.Text(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
