package observedgeneration_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
)

func TestAhead(t *testing.T) {
	ruletest.Writes(t, "observed-generation/ahead", ruletest.Status, ruletest.Cases{
		"the current generation passes":        {New: "og: 3"},
		"a value above it is denied":           {New: "og: 4", Want: "deny"},
		"so is one in a failure report":        {New: "conditions: [{Ready-, og: 4}]", Want: "deny"},
		"an old value above it blocks nothing": {Old: "og: 9", New: "og: 9, x: 1"},
		"a copied list has another object's generations": {
			Schema: ruletest.WithOtherList,
			New:    "og: 3, childConditions: [{Ready+, og: 9}]",
			Want:   "warn",
		},
	})
}
