package observedgeneration_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies/observedgeneration"
)

func TestNoSlot(t *testing.T) {
	ruletest.Schemas(t, observedgeneration.NoSlot(), ruletest.Cases{
		"a status without a slot":     {Schema: ruletest.NoSlot, Want: "warning"},
		"a slot on conditions is one": {Schema: ruletest.ConditionsOnly},
		"unknown fields are slots":    {Schema: "{type: object, x-kubernetes-preserve-unknown-fields: true}"},
	})
}
