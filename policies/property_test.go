package policies_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/runtime"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/statute-dev/statute/internal/writes"
	"github.com/statute-dev/statute/policies"
)

// forAll fails too if the property held only because it hardly ever applied.
func forAll(t *testing.T, property func(*policies.Snapshot, policies.Change) (applies bool, fault string)) {
	t.Helper()
	applied := 0
	for seed := range uint64(200) {
		scenario, err := writes.New(seed)
		if err != nil {
			t.Fatal(err)
		}
		for range 150 {
			c := scenario.Next()
			applies, fault := property(scenario.Snapshot, c)
			if fault != "" {
				t.Fatalf("seed %d: %s\n%s", seed, fault, scenario.Explain(c))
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

// patched applies a decision with the API server's own kind of library.
func patched(t testing.TB, object map[string]any, d policies.Decision) map[string]any {
	t.Helper()
	if d.Patch() == nil {
		return object
	}
	patch, err := jsonpatch.DecodePatch(marshal(t, d.Patch()))
	if err != nil {
		t.Fatal(err)
	}
	text, err := patch.Apply(marshal(t, object))
	if err != nil {
		t.Fatalf("applying %s to %s: %v", marshal(t, d.Patch()), marshal(t, object), err)
	}
	var result map[string]any
	if err := kjson.Unmarshal(text, &result); err != nil {
		t.Fatal(err)
	}
	return result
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
	forAll(t, func(s *policies.Snapshot, c policies.Change) (bool, string) {
		first := s.Evaluate(policies.Mutating, c)
		if first.Patch() == nil {
			return false, ""
		}
		c.Object = patched(t, c.Object, first)
		return true, cmp.Diff(c.Object, patched(t, c.Object, s.Evaluate(policies.Mutating, c)))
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

func TestAnEditTouchesNothingElse(t *testing.T) {
	editable := map[string]*regexp.Regexp{
		"":       regexp.MustCompile(`^/metadata/annotations/reconcile\.fluxcd\.io/(requestedAt|forceAt|resetAt)$`),
		"status": regexp.MustCompile(`^/status/((parents/\*/)?conditions/\*/)?(observedGeneration|lastTransitionTime|seenAt)$|^/metadata/managedFields`),
	}
	forAll(t, func(s *policies.Snapshot, c policies.Change) (bool, string) {
		object, old := runtime.DeepCopyJSON(c.Object), runtime.DeepCopyJSON(c.Old)
		d := s.Evaluate(policies.Mutating, c)
		if d.Edits == nil {
			return false, ""
		}
		if !cmp.Equal(object, c.Object) || !cmp.Equal(old, c.Old) {
			return true, "Evaluate modified its input"
		}
		for _, at := range differences(object, patched(t, object, d), "") {
			if !editable[c.Subresource].MatchString(at) {
				return true, "the patch changes " + at
			}
		}
		return true, ""
	})
}

func TestAWriteThatChangesNothingHasNoFinding(t *testing.T) {
	forAll(t, func(s *policies.Snapshot, c policies.Change) (bool, string) {
		c.Old = c.Object
		return s.Governs(c), cmp.Diff([]policies.Finding(nil), s.Evaluate(policies.Validating, c).Findings)
	})
}

func TestATerminatingObjectIsNeverDenied(t *testing.T) {
	forAll(t, func(s *policies.Snapshot, c policies.Change) (bool, string) {
		if c.Old == nil || s.Evaluate(policies.Validating, c).Verdict() != policies.Denied {
			return false, ""
		}
		c.Old["metadata"].(map[string]any)["deletionTimestamp"] = "2026-01-01T00:00:00Z"
		return true, s.Evaluate(policies.Validating, c).Denial()
	})
}

func TestEachTextIsOneLineWithoutTheWordThatMakesFluxDelete(t *testing.T) {
	forAll(t, func(s *policies.Snapshot, c policies.Change) (bool, string) {
		findings := s.Evaluate(policies.Validating, c).Findings
		for _, f := range findings {
			if text := f.Text(); strings.Contains(strings.ToLower(text), "immutable") || strings.Contains(text, "\n") {
				return true, text
			}
		}
		return findings != nil, ""
	})
}
