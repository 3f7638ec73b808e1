package observedgeneration_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies/observedgeneration"
)

func TestNoInitial(t *testing.T) {
	ruletest.Schemas(t, observedgeneration.NoInitial(), ruletest.Cases{
		"without a default, a new object looks current": {Schema: ruletest.BothSlots, Want: "hint"},
		"-1 cures that":            {Schema: ruletest.Defaulted},
		"so does the retrofit's 0": {Retrofitted: true},
	})
}
