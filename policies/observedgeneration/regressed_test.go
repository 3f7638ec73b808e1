package observedgeneration_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
)

func TestRegressed(t *testing.T) {
	ruletest.Writes(t, "observed-generation/regressed", ruletest.Status, ruletest.Cases{
		"a fall from a valid value is advisory":    {Old: "og: 3", New: "og: 2", Want: "warn"},
		"so is a condition's":                      {Old: "conditions: [{Ready+, og: 3}]", New: "conditions: [{Ready+, og: 2}]", Want: "warn"},
		"a fall from an invalid value is a repair": {Old: "og: 9", New: "og: 3"},
		"a removed value is not compared":          {Old: "og: 3", New: "x: 1"},
	})
}
