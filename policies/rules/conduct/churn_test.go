package conduct_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies/rules/conduct"
)

func TestChurn(t *testing.T) {
	grade(t, conduct.Churn(), ruletest.Cases{
		"writes go on while idle": {
			New:  "1 converging {og: 1, conditions: [{Ready+}]}; 1 idling {pass: 1}; 1 idling {pass: 2}",
			Want: "warning",
		},
		"one late write is no loop": {New: "1 converging {og: 1, conditions: [{Ready+}]}; 1 idling {pass: 1}"},
	})
}
