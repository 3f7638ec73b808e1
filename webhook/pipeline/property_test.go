package pipeline_test

import (
	"encoding/json"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/injected"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/internal/ruletest/writes"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/policies/observedgeneration"
	"github.com/statute-dev/statute/webhook/pipeline"
)

// forAll fails too if the property held only because it hardly ever applied.
func forAll(t *testing.T, property func(*pipeline.Snapshot, check.Request) (applies bool, problem string)) {
	t.Helper()
	t.Parallel()
	applied := 0
	for seed := range uint64(220) {
		scenario, err := writes.New(seed)
		if err != nil {
			t.Fatal(err)
		}
		for range 200 {
			c := scenario.Next()
			applies, problem := property(scenario.Snapshot, c)
			if problem != "" {
				t.Fatalf("seed %d: %s\n%s", seed, problem, scenario.Explain(c))
			}
			if applies {
				applied++
			}
		}
	}
	if applied < 500 {
		t.Errorf("the property applied to only %d writes", applied)
	}
}

func marshal(t testing.TB, value any) []byte {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestEditingTwiceEqualsEditingOnce(t *testing.T) {
	forAll(t, func(s *pipeline.Snapshot, c check.Request) (bool, string) {
		first := s.Decide(policies.Mutating, c)
		if first.Patch() == nil {
			return false, ""
		}
		c.Object = ruletest.Patched(t, c.Object, first.Patch())
		return true, cmp.Diff(c.Object, ruletest.Patched(t, c.Object, s.Decide(policies.Mutating, c).Patch()))
	})
}

// differences lists the JSON pointers at which two values differ.
func differences(a, b any, at string) []string {
	if cmp.Equal(a, b) {
		return nil
	}
	var all []string
	x, isMap := a.(map[string]any)
	if y, ok := b.(map[string]any); isMap && ok {
		for _, fields := range []map[string]any{x, y} {
			for key := range fields {
				all = append(all, differences(x[key], y[key], at+"/"+key)...)
			}
		}
		return all
	}
	p, isList := a.([]any)
	if q, ok := b.([]any); isList && ok && len(p) == len(q) {
		for i := range p {
			all = append(all, differences(p[i], q[i], at+"/*")...)
		}
		return all
	}
	return []string{at}
}

// withoutTranslation takes Statute's condition out of an object, and the list if that is Statute's or empty.
func withoutTranslation(s *pipeline.Snapshot, c check.Request, object map[string]any) map[string]any {
	at := slices.IndexFunc(s.Resources, func(crd config.Resource) bool { return crd.Plural == c.Resource.Resource && crd.IsRetrofitted() })
	status := jsonmap.Map(object, "status")
	if all, isList := status["conditions"].([]any); at >= 0 && isList {
		status["conditions"] = injected.Without(all)
	}
	if at >= 0 && (status["conditions"] == nil || cmp.Equal(status["conditions"], []any{}) || s.Resources[at].Version(c.Resource.Version).Retrofit.OnlyInjectedConditions) {
		delete(status, "conditions")
	}
	return object
}

func TestAnEditTouchesNothingElse(t *testing.T) {
	editable := map[string]*regexp.Regexp{
		"":       regexp.MustCompile(`^/metadata/annotations/reconcile\.fluxcd\.io/(requestedAt|forceAt|resetAt)$`),
		"status": regexp.MustCompile(`^/status/(.*[cC]onditions/\*/)?observedGeneration$|^/metadata/managedFields`),
	}
	forAll(t, func(s *pipeline.Snapshot, c check.Request) (bool, string) {
		object, old := runtime.DeepCopyJSON(c.Object), runtime.DeepCopyJSON(c.Old)
		d := s.Decide(policies.Mutating, c)
		if d.Edits == nil {
			return false, ""
		}
		if !cmp.Equal(object, c.Object) || !cmp.Equal(old, c.Old) {
			return true, "Evaluate modified its input"
		}
		if slices.ContainsFunc(d.Edits, func(e policies.Edit) bool { return e.Rule == "status-churn" && e.Applied }) {
			return true, cmp.Diff(old["status"], ruletest.Patched(t, object, d.Patch())["status"])
		}
		patched := ruletest.Patched(t, object, d.Patch())
		for _, at := range differences(withoutTranslation(s, c, object), withoutTranslation(s, c, patched), "") {
			if !editable[c.Subresource].MatchString(at) {
				return true, "the patch changes " + at
			}
		}
		return true, ""
	})
}

func TestAWriteThatChangesNothingHasNoFinding(t *testing.T) {
	forAll(t, func(s *pipeline.Snapshot, c check.Request) (bool, string) {
		c.Old = c.Object
		return s.Knows(c), cmp.Diff([]check.Finding(nil), s.Decide(policies.Validating, c).Findings)
	})
}

func TestATerminatingObjectIsNeverDenied(t *testing.T) {
	forAll(t, func(s *pipeline.Snapshot, c check.Request) (bool, string) {
		if c.Old == nil || s.Decide(policies.Validating, c).Verdict() != policies.Denied {
			return false, ""
		}
		c.Old["metadata"].(map[string]any)["deletionTimestamp"] = "2026-01-01T00:00:00Z"
		return true, s.Decide(policies.Validating, c).Denial()
	})
}

func TestEachTextIsOneLineWithoutTheWordThatMakesFluxDelete(t *testing.T) {
	forAll(t, func(s *pipeline.Snapshot, c check.Request) (bool, string) {
		findings := s.Decide(policies.Validating, c).Findings
		for _, f := range findings {
			if text := f.Text(); strings.Contains(strings.ToLower(text), "immutable") || strings.Contains(text, "\n") {
				return true, text
			}
		}
		return findings != nil, ""
	})
}

// unsettledWays lists the fields that each make a status unsettled.
func unsettledWays(words observedgeneration.Options) []map[string]any {
	var ways []map[string]any
	condition := func(kind, status string) map[string]any {
		return map[string]any{"conditions": []any{map[string]any{"type": kind, "status": status}}}
	}
	for _, kind := range words.ReadyConditions {
		ways = append(ways, condition(kind, "False"), condition(kind, "Unknown"))
	}
	for _, kind := range words.AlarmConditions {
		ways = append(ways, condition(kind, "True"))
	}
	for _, phase := range words.UnsettledPhases {
		ways = append(ways, map[string]any{"phase": strings.Replace(phase, "ing", "ING", 1)}, map[string]any{"state": phase})
	}
	return ways
}

func TestAnUnsettledStatusIsNeverDeniedAsMissing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	deniedAsMissing := func(s *pipeline.Snapshot, c check.Request) (policy string) {
		for _, f := range s.Decide(policies.Validating, c).Findings {
			if f.Check == "observed-generation/missing" && !f.Advisory {
				return f.Policy
			}
		}
		return ""
	}
	forAll(t, func(s *pipeline.Snapshot, c check.Request) (bool, string) {
		policy := deniedAsMissing(s, c)
		status, isMap := c.Object["status"].(map[string]any)
		if policy == "" || !isMap {
			return false, ""
		}
		ways := unsettledWays(s.Config.Named(policy).Rules.ObservedGeneration)
		for key, value := range ways[random.IntN(len(ways))] {
			if more, isList := value.([]any); isList {
				stored, declared := status[key].([]any)
				if !declared {
					return false, ""
				}
				value = slices.Concat(stored, more)
			}
			status[key] = value
		}
		return true, deniedAsMissing(s, c)
	})
}
