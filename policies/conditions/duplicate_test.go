package conditions_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
)

func TestDuplicate(t *testing.T) {
	ruletest.Writes(t, "conditions/duplicate", ruletest.Status, ruletest.Cases{
		"a second condition of one type": {Rules: "conditions: {}", New: "conditions: [{Ready+}, {Ready-}]", Want: "warn"},
		"an old pair may stay": {
			Rules: "conditions: {}",
			Old:   "conditions: [{Ready+}, {Ready-}]",
			New:   "x: 1, conditions: [{Ready+}, {Ready-}]",
		},
		"each parent has a list of its own": {
			Rules:  "conditions: {}",
			Schema: ruletest.NestedOnly,
			New:    "parents: [{conditions: [{Ready+}]}, {conditions: [{Ready+}]}]",
		},
		"the rule is off by default": {New: "conditions: [{Ready+}, {Ready-}]"},
	})
}
