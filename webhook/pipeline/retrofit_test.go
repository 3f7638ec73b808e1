package pipeline_test

import (
	"math/rand/v2"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/internal/ruletest/writes"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/webhook/pipeline"
)

// forAllCRDs gives a property random schemas, and fails if the retrofit changed few of them.
func forAllCRDs(t *testing.T, property func(s *writes.Scenario, shipped, retrofitted map[string]any)) {
	changed := 0
	for seed := range uint64(500) {
		scenario, err := writes.New(seed)
		if err != nil {
			t.Fatal(err)
		}
		shipped := scenario.CRD()
		patch := jsonmap.Patch(ruletest.Describe(t, scenario.Snapshot.Config, shipped).Retrofit().PutIn(shipped))
		if patch != nil {
			changed++
			property(scenario, shipped, ruletest.Patched(t, shipped, patch))
		}
		if t.Failed() {
			t.Fatalf("seed %d: %s", seed, marshal(t, shipped))
		}
	}
	if changed < 300 {
		t.Errorf("only %d schemas were changed", changed)
	}
}

func TestASecondPassEditsNoSchemaAndUndoRestoresIt(t *testing.T) {
	config := ruletest.Config(t, "")
	forAllCRDs(t, func(_ *writes.Scenario, shipped, retrofitted map[string]any) {
		setup := ruletest.Describe(t, config, retrofitted).Retrofit()
		if again := setup.PutIn(retrofitted); again != nil {
			t.Errorf("a second pass edits %v", again)
		}
		if diff := gocmp.Diff(shipped, ruletest.Patched(t, retrofitted, jsonmap.Patch(setup.TakeOut(retrofitted)))); diff != "" {
			t.Errorf("undo leaves %s", diff)
		}
	})
}

// controller writes random statuses. It patches, or else replaces as a typed client does, which drops status.observedGeneration.
type controller struct {
	*rand.Rand
	patches    bool
	generation int64
	// reported is the highest generation that it has put on a condition.
	reported int64
}

func (c *controller) status(stored map[string]any) map[string]any {
	var conditions []any
	for _, kind := range []string{"Ready", "Synced", "Stalled", "Issuing"} {
		if c.IntN(3) > 0 && (kind != "Ready" || c.IntN(2) == 0) {
			continue
		}
		condition := map[string]any{"type": kind, "status": []string{"True", "True", "False"}[c.IntN(3)]}
		if seen := c.generation - c.Int64N(3); seen > 0 && c.IntN(6) > 0 {
			condition["observedGeneration"] = seen
			c.reported = max(c.reported, seen)
		}
		conditions = append(conditions, condition)
	}
	status := map[string]any{"phase": []string{"Up", "Up", "Pending"}[c.IntN(3)], "conditions": conditions}
	if top, has := stored["observedGeneration"]; has && c.patches {
		status["observedGeneration"] = top
	}
	return status
}

// withoutTop is the write as it would be without the retrofit, since the controller never sets status.observedGeneration.
func withoutTop(c check.Request) check.Request {
	c.Old, c.Object = runtime.DeepCopyJSON(c.Old), runtime.DeepCopyJSON(c.Object)
	unstructured.RemoveNestedField(c.Old, "status", "observedGeneration")
	unstructured.RemoveNestedField(c.Object, "status", "observedGeneration")
	return c
}

func TestTheStampNeverExceedsWhatTheControllerReported(t *testing.T) {
	parsed := ruletest.Config(t, "policies: {p: {mode: Enforce, match: [{groups: ['*']}]}}")
	random := rand.New(rand.NewPCG(1, 2))
	stamps := 0
	forAllCRDs(t, func(_ *writes.Scenario, shipped, retrofitted map[string]any) {
		without := pipeline.New(parsed, []config.Resource{ruletest.Describe(t, parsed, shipped)}, nil)
		with := pipeline.New(parsed, []config.Resource{ruletest.Describe(t, parsed, retrofitted)}, nil)
		writer := &controller{Rand: random, patches: random.IntN(2) == 0, generation: 1}
		change := ruletest.Case{Old: "og: 0"}.Change(t, ruletest.Status)
		change.Old["metadata"].(map[string]any)["managedFields"] = []any{map[string]any{"manager": "controller"}}
		for range 30 {
			writer.generation += random.Int64N(2)
			change.Old["metadata"].(map[string]any)["generation"] = writer.generation
			written := runtime.DeepCopyJSON(change.Old)
			written["status"] = writer.status(written["status"].(map[string]any))
			change.Object = written
			deniedAnyway := without.Decide(policies.Validating, withoutTop(change)).Verdict() == policies.Denied
			change.Object = ruletest.Patched(t, written, with.Decide(policies.Mutating, change).Patch())

			top, _, _ := unstructured.NestedInt64(change.Object, "status", "observedGeneration")
			if top > writer.reported {
				t.Errorf("the stamp is %d, and the controller has reported %d", top, writer.reported)
			}
			if again := with.Decide(policies.Mutating, change).Patch(); again != nil {
				t.Errorf("a second pass edits %v in %v", again, change.Object)
			}
			if denial := with.Decide(policies.Validating, change).Denial(); denial != "" && !deniedAnyway {
				t.Errorf("only the retrofit causes %s in %v", denial, change.Object)
			}
			if top > 0 {
				stamps++
			}
			change.Old = change.Object
		}
	})
	if stamps < 500 {
		t.Errorf("only %d writes were stamped", stamps)
	}
}
