package conditions_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
)

func TestReadyDropped(t *testing.T) {
	ruletest.Writes(t, "conditions/ready-dropped", ruletest.Status, ruletest.Cases{
		"dropping a False Ready reads as ready": {
			Rules: "conditions: {}",
			Old:   "conditions: [{Ready-}]",
			New:   "conditions: [{Billed+}]",
			Want:  "warn",
		},
		"dropping a True one changes nothing": {Rules: "conditions: {}", Old: "conditions: [{Ready+}]", New: "conditions: [{Billed+}]"},
		"status may be wiped":                 {Rules: "conditions: {}", Old: "conditions: [{Ready-}]"},
	})
}
