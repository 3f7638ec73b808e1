package filters_test

import (
	"bytes"
	"flag"
	"reflect"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/ruletest/writes"
	"github.com/statute-dev/statute/policies"
)

var (
	firstSeed = flag.Uint64("first-seed", 0, "seed of the first scenario")
	scenarios = flag.Uint64("scenarios", 16, "how many random configs to try")
)

func eachScenario(t *testing.T, count uint64, visit func(seed uint64, s *writes.Scenario)) {
	t.Helper()
	for seed := *firstSeed; seed < *firstSeed+count; seed++ {
		scenario, err := writes.New(seed)
		if err != nil {
			t.Fatal(err)
		}
		visit(seed, scenario)
	}
}

// outcome is what the Go rules make of a write.
type outcome struct {
	evaluated, edited, stamped policies.Decision
	// missed is true if the stored object lacks its stamp, which is for repair to see.
	missed bool
}

func outcomeOf(s *writes.Scenario, c check.Request) outcome {
	repeat := c
	repeat.Object = c.Old
	return outcome{
		evaluated: s.Snapshot.Decide(policies.Validating, c),
		edited:    s.Snapshot.Decide(policies.Mutating, c),
		stamped:   s.Snapshot.Retrofit(c),
		missed:    s.Snapshot.Retrofit(repeat).Edits != nil,
	}
}

// unsound returns what would lose a finding or an edit, or refuse a healthy write in an outage.
func (o outcome) unsound(sent calls) string {
	switch {
	case sent.deny > 0 && o.evaluated.Verdict() != policies.Denied:
		return "a Fail match condition matches a write that is not denied"
	case o.evaluated.Findings != nil && sent.deny+sent.observe == 0:
		return "no match condition matches a write with a finding"
	case len(o.edited.Edits) > len(o.stamped.Edits) && sent.edit == 0:
		return "no match condition matches a write with an edit"
	case o.stamped.Edits != nil && !o.missed && sent.stamp == 0:
		return "no match condition matches a write that needs a stamp"
	}
	return ""
}

// inexact returns what the match conditions get wrong about a write that is within their bounds.
func (o outcome) inexact(sent calls, c check.Request, config []byte) string {
	auditsAll, parsesTimes := bytes.Contains(config, []byte(`"all":true`)), bytes.Contains(config, []byte("RFC3339"))
	switch {
	case o.evaluated.Verdict() == policies.Denied && sent.deny == 0:
		return "no Fail match condition matches a denied write"
	case o.evaluated.Findings == nil && sent.observe > 0 && !auditsAll && !needsTheIndex(c):
		return "a conforming write leaves the API server"
	case o.edited.Edits == nil && sent.stamp == 0 && sent.edit > 0 && !needsRanking(c, parsesTimes) && !o.has("status-churn/reordered"):
		return "a write that needs no edit leaves the API server"
	}
	return ""
}

// has reports whether a check found something. Reordering is not damped in a list that repeats a type, which the server decides.
func (o outcome) has(name string) bool {
	return slices.ContainsFunc(o.evaluated.Findings, func(f check.Finding) bool { return f.Check == name })
}

func field(object map[string]any, path ...string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(object, path...)
	return value
}

func changes(c check.Request, path ...string) bool {
	return !reflect.DeepEqual(field(c.Object, path...), field(c.Old, path...))
}

// isTooDeep is true for a write with conditions in a list of lists of lists.
func isTooDeep(c check.Request) bool {
	return c.Subresource != "" && (field(c.Object, "status", "zones") != nil || field(c.Old, "status", "zones") != nil)
}

func needsTheIndex(c check.Request) bool {
	return c.Subresource == "" && field(c.Object, "spec", "dependsOn") != nil && (changes(c, "spec", "dependsOn") || changes(c, "metadata", "labels", "version"))
}

// needsRanking is true where the match condition would have to work out which alias wins, or what time a token spells.
func needsRanking(c check.Request, parsesTimes bool) bool {
	requests, aliases := 0, 0
	for key := range (&unstructured.Unstructured{Object: c.Object}).GetAnnotations() {
		if strings.Contains(strings.ToLower(key), "reconcile") && changes(c, "metadata", "annotations", key) {
			requests++
			if !strings.HasPrefix(key, "reconcile.fluxcd.io/") {
				aliases++
			}
		}
	}
	return aliases > 1 || parsesTimes && requests > 0
}

func TestFiltersAgreeWithTheRules(t *testing.T) {
	t.Parallel()
	seen := map[string]int{}
	tried, excused := 0, 0
	eachScenario(t, *scenarios, func(seed uint64, s *writes.Scenario) {
		server := newAPIServer()
		for range 300 {
			c := s.Next()
			o := outcomeOf(s, c)
			sent, err := server.route(t, s.Snapshot.Routes(), c)
			problem := o.unsound(sent)
			tried++
			switch {
			case err != nil:
				problem = err.Error()
			case problem != "":
			case c.Resource.Group != "" && sent.deny+sent.observe > 1:
				problem = "two webhooks match one write"
			case isTooDeep(c):
				excused++
			default:
				problem = o.inexact(sent, c, s.Config)
			}
			if problem != "" {
				t.Fatalf("seed %d: %.2000s\nsent: %+v\nfindings: %+v\nedits: %+v\n%s", seed, problem, sent, o.evaluated.Findings, o.edited.Patch(), s.Explain(c))
			}
			for _, f := range o.evaluated.Findings {
				seen[f.Check]++
				seen["an exception"] += min(1, len(f.Exception))
			}
			for _, e := range o.edited.Edits {
				seen[e.Rule]++
			}
		}
	})
	expectAllSeen(t, seen, append(checksOfOneObject(), "an exception", "reconcile-request", "observed-generation", "retrofit", "status-churn"))
	if excused*10 > tried {
		t.Errorf("%d of %d writes were past a bound", excused, tried)
	}
}

// checksOfOneObject leaves out those that need other objects.
func checksOfOneObject() (names []string) {
	for _, r := range config.Descriptions() {
		for _, c := range r.Checks {
			if c.Name != "depends-on/cycle" && c.Name != "depends-on/behind" {
				names = append(names, c.Name)
			}
		}
	}
	return names
}

func expectAllSeen(t *testing.T, seen map[string]int, names []string) {
	t.Helper()
	for _, name := range names {
		if seen[name] == 0 {
			t.Errorf("no random write met %s; seen: %v", name, seen)
		}
	}
}

func TestNoCELSpellsTheWordThatMakesFluxDelete(t *testing.T) {
	eachScenario(t, *scenarios/4, func(seed uint64, s *writes.Scenario) {
		var all strings.Builder
		for _, r := range s.Snapshot.Routes() {
			all.WriteString(r.Deny + r.Observe + r.Edit + r.Everywhere)
		}
		builtins, _ := s.Snapshot.Builtins()
		for _, b := range builtins {
			all.WriteString(b.Spec.String())
		}
		if strings.Contains(strings.ToLower(all.String()), "immutable") {
			t.Fatalf("seed %d spells it", seed)
		}
	})
}
