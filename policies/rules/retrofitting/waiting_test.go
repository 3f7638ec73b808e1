package retrofitting_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies/rules/retrofitting"
)

func TestWaiting(t *testing.T) {
	ruletest.Stored(t, retrofitting.Waiting(), ruletest.Cases{
		"a controller that never reports": {
			Retrofitted: true,
			Schema:      ruletest.ConditionsOnly,
			New:         "status: {og: 0}",
			Want:        "warning",
		},
		"one whose condition no dialect reads": {
			Retrofitted: true,
			Schema:      ruletest.ConditionsOnly,
			New:         "status: {og: 0, conditions: [{Billed+, og: 3}]}",
			Want:        "warning",
		},
		"readers would wait for a False Ready anyway": {
			Retrofitted: true,
			Schema:      ruletest.ConditionsOnly,
			New:         "status: {og: 0, conditions: [{Ready-, og: 3}]}",
		},
	})
}
