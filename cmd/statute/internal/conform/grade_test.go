package conform

import (
	"strconv"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/ruletest"
)

func TestChurn(t *testing.T) {
	expect(t, "conform/churn", ruletest.Cases{
		"writes go on while idle": {
			New:  "1 converging {og: 1, conditions: [{Ready+}]}; 1 idling {pass: 1}; 1 idling {pass: 2}",
			Want: "warning",
		},
		"one late write is no loop": {New: "1 converging {og: 1, conditions: [{Ready+}]}; 1 idling {pass: 1}"},
	})
}

func TestEarlyClaim(t *testing.T) {
	expect(t, "conform/early-claim", ruletest.Cases{
		"ready, and then not": {
			New:  "1 converging {og: 1, conditions: [{Ready+}]}; 1 converging {og: 1, conditions: [{Ready-}]}",
			Want: "warning",
		},
		"a request may start work again": {
			New: "1 converging {og: 1, conditions: [{Ready+}]}; 1 requesting {og: 1, conditions: [{Ready-}]}",
		},
	})
}

// expect runs tables whose New is a history, with a step between semicolons: its generation, what was
// being done, and its status. Old says how a request was left.
func expect(t *testing.T, name string, cases ruletest.Cases) {
	stages := map[string]stage{"converging": converging, "requesting": requesting, "idling": idling}
	ruletest.Findings(t, name, func(t *testing.T, c ruletest.Case) []check.Finding {
		crd := c.Resource(t)
		var h history
		for step := range strings.SplitSeq(c.New, "; ") {
			words := strings.SplitN(step, " ", 3)
			generation, _ := strconv.ParseInt(words[0], 10, 64)
			o := &unstructured.Unstructured{Object: ruletest.Object(t, "status: "+words[2])}
			o.SetGeneration(generation)
			h = h.with(o, crd.Health("v1").Read(o.Object), stages[words[1]])
		}
		return grade(crd, h, c.Old)
	}, cases)
}

func TestFalseReady(t *testing.T) {
	expect(t, "conform/false-ready", ruletest.Cases{
		"no status looks ready": {
			New:  "1 converging {}; 1 converging {og: 1, conditions: [{Ready+}]}",
			Want: "warning",
		},
		"a default prevents that": {New: "1 converging {og: -1}; 1 converging {og: 1, conditions: [{Ready+}]}"},
		"work looks ready":        {New: "1 converging {og: -1}; 1 converging {og: 1, phase: Installing}", Want: "warning"},
		"so does a failure":       {New: "1 converging {og: -1}; 1 converging {og: 1, conditions: [{Ready+}, {Degraded+}]}", Want: "warning"},
		"an old Ready looks current": {
			New:  "1 converging {og: -1}; 1 converging {conditions: [{Ready+}]}; 2 converging {conditions: [{Ready+}]}",
			Want: "warning",
		},
	})
}

func TestNeverReady(t *testing.T) {
	expect(t, "conform/never-ready", ruletest.Cases{
		"the trial ends unready": {New: "1 converging {og: 1, conditions: [{Ready-}]}", Want: "warning"},
		"it ends ready": {
			New: "1 converging {og: 1, conditions: [{Ready-}]}; 1 converging {og: 1, conditions: [{Ready+}]}",
		},
	})
}

func TestUnhandled(t *testing.T) {
	expect(t, "conform/unhandled", ruletest.Cases{
		"the request was left": {
			Old:  "it has not reached the field",
			New:  "1 converging {og: 1, conditions: [{Ready+}]}",
			Want: "warning",
		},
		"it was acknowledged": {New: "1 converging {og: 1, conditions: [{Ready+}]}"},
	})
}
