package retrofitting_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies/rules/retrofitting"
)

func TestUnstamped(t *testing.T) {
	ruletest.Stored(t, retrofitting.Unstamped(), ruletest.Cases{
		"a Ready that the top level has not followed": {
			Retrofitted: true,
			Schema:      ruletest.ConditionsOnly,
			New:         "status: {og: 0, conditions: [{Ready+, og: 3}]}",
			Want:        "warning",
		},
		"one that it has": {Retrofitted: true, Schema: ruletest.ConditionsOnly, New: "status: {og: 3, conditions: [{Ready+, og: 3}]}"},
	})
}
