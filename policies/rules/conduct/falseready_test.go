package conduct_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies/rules/conduct"
)

func TestFalseReady(t *testing.T) {
	grade(t, conduct.FalseReady(), ruletest.Cases{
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
