package conduct_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies/rules/conduct"
)

func TestEarlyClaim(t *testing.T) {
	grade(t, conduct.EarlyClaim(), ruletest.Cases{
		"ready, and then not": {
			New:  "1 converging {og: 1, conditions: [{Ready+}]}; 1 converging {og: 1, conditions: [{Ready-}]}",
			Want: "warning",
		},
		"a request may start work again": {
			New: "1 converging {og: 1, conditions: [{Ready+}]}; 1 requesting {og: 1, conditions: [{Ready-}]}",
		},
	})
}
