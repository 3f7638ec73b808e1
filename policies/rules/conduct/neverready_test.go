package conduct_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies/rules/conduct"
)

func TestNeverReady(t *testing.T) {
	grade(t, conduct.NeverReady(), ruletest.Cases{
		"the trial ends unready": {New: "1 converging {og: 1, conditions: [{Ready-}]}", Want: "warning"},
		"it ends ready": {
			New: "1 converging {og: 1, conditions: [{Ready-}]}; 1 converging {og: 1, conditions: [{Ready+}]}",
		},
	})
}
