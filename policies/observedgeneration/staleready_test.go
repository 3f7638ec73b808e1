package observedgeneration_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies/observedgeneration"
)

func TestStaleReady(t *testing.T) {
	ruletest.Stored(t, observedgeneration.StaleReady(), ruletest.Cases{
		"Ready for an old generation misleads": {New: "status: {og: 2, conditions: [{Ready+}]}", Want: "warning"},
		"also by the condition's own value": {
			Schema: ruletest.ConditionsOnly,
			New:    "status: {conditions: [{Ready+, og: 2}]}",
			Want:   "warning",
		},
		"a failure does not": {New: "status: {og: 2, conditions: [{Ready-}]}"},
	})
}
