package conduct_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies/rules/conduct"
)

func TestUnhandled(t *testing.T) {
	grade(t, conduct.Unhandled(), ruletest.Cases{
		"the request was left": {
			Old:  "it has not reached the field",
			New:  "1 converging {og: 1, conditions: [{Ready+}]}",
			Want: "warning",
		},
		"it was acknowledged": {New: "1 converging {og: 1, conditions: [{Ready+}]}"},
	})
}
