package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The sample is in the first released format, which later releases must read as it is.
func TestReport(t *testing.T) {
	want := `Denied, or would be denied under Enforce:
RESOURCE             CHECK                        WRITER    DENIED  WOULD DENY  LAST                  LAST OBJECT
widgets.example.com  observed-generation/ahead    operator  1       0           2026-01-01T00:12:00Z  shop/cart
widgets.example.com  observed-generation/missing  operator  0       2           2026-01-01T00:11:00Z  shop/cart

Findings that Enforce lets pass:
RESOURCE             CHECK                        WRITER    ADVISORY  EXEMPT  LAST                  LAST OBJECT
gadgets.example.com  observed-generation/ahead    restore   0         1       2026-01-01T00:14:00Z  shop/cart
gadgets.example.com  observed-generation/missing  operator  1         0       2026-01-01T00:13:00Z  shop/cart

Watched, with nothing that Enforce would deny:
RESOURCE             POLICY  MODE   WATCHED
gadgets.example.com  shop    Audit  125m
planets.example.com  shop    Audit  30m

Watched with no such finding, but a rule was inactive and could not find any:
RESOURCE             POLICY  MODE   WATCHED  INACTIVE
buckets.example.com  shop    Audit  65m      observed-generation (schema/no-observed-generation)

`
	log := sample(t, "decisions.jsonl")
	each := func(change func(line string) string) (text string) {
		for line := range strings.Lines(log) {
			text += change(line)
		}
		return text
	}
	backwards := slices.Collect(strings.Lines(log))
	slices.Reverse(backwards)
	type form struct{ text, totals string }
	const whole = "14 lines: 5 decisions, 0 repeated, 0 skipped"
	forms := map[string]form{
		"with kubectl's prefix and time": {each(func(l string) string { return "[pod/statute-1/statute] 2026-01-01T00:00:00.1Z " + l }), whole},
		"by Docker":                      {each(func(l string) string { quoted, _ := json.Marshal(l); return fmt.Sprintf("{\"log\":%s}\n", quoted) }), whole},
		"in any order":                   {strings.Join(backwards, ""), whole},
		"twice":                          {log + log, "28 lines: 5 decisions, 5 repeated, 0 skipped"},
		"among other lines, and cut":     {"starting\n{\"level\":\"info\",\"msg\":\"registered\"}\n" + log + log[:100], "17 lines: 5 decisions, 0 repeated, 3 skipped"},
		"with gzip, and cut":             {zipped(log)[:len(zipped(log))-4], whole},
	}
	for name, text := range savedAs(log) {
		forms[name] = form{text, whole}
	}
	for name, f := range forms {
		if diff := cmp.Diff(want+f.totals+"; from 2026-01-01T00:00:00Z to 2026-01-01T05:00:00Z\n", statute(t, f.text, "report").expect(t, 1).stdout); diff != "" {
			t.Errorf("saved %s: %s", name, diff)
		}
	}
	statute(t, log, "report", "-o", "json").expect(t, 1, `"state":"clean","watchedSeconds":7500`, `"wouldDeny":2`)
	statute(t, "no log at all\n", "report").expect(t, 2, "1 skipped")
}

func TestReplayWritesALogThatReportReads(t *testing.T) {
	review := func(fields string) string {
		return `{"request":{"uid":"1","operation":"CREATE","namespace":"shop","name":"cart","userInfo":{"username":"alice"},` +
			`"resource":{"group":"example.com","version":"v1","resource":"widgets"},"object":{` + fields + "}}}\n"
	}
	replay := func(traffic string, args ...string) result {
		return statute(t, traffic, append([]string{"replay", "--config", "testdata/config.yaml", "--crds", "testdata/manifests.yaml", "-"}, args...)...)
	}
	healthy, violating := review(`"metadata":{"annotations":{"run":"a"}}`), review(`"spec":{"again":true}`)
	replay(healthy).expect(t, 0, "-:1: allowed: widgets.example.com shop/cart by alice")
	replay(healthy, "--phase", "mutating").expect(t, 0, "edited", "example.com/run")
	replay(healthy+"{\n"+violating).expect(t, 2, "-:2: not an AdmissionReview", "-:3: denied")
	log := replay(zipped(healthy+violating), "-o", "json").expect(t, 1).stdout
	statute(t, log, "report", "-o", "json").expect(t, 1, `"check":"spec-trigger/set","user":"alice","denied":1`, `"decisions":2`)
}
