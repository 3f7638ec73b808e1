package retrofit_test

import (
	"testing"

	"github.com/statute-dev/statute/policies/internal/rules/retrofit"
	"github.com/statute-dev/statute/policies/internal/ruletest"
)

func TestPartial(t *testing.T) {
	ruletest.Schemas(t, retrofit.Partial(), ruletest.Cases{
		"a required field rules out the default": {
			Labels:      "statute.dev/retrofit: 'true'",
			Retrofitted: true,
			Schema:      "{type: object, required: [phase]}",
			Want:        "warning",
		},
		"so does a string slot": {
			Labels:      "statute.dev/retrofit: 'true'",
			Retrofitted: true,
			Schema:      ruletest.StringSlot,
			Want:        "warning",
		},
		"a plain schema takes all of it": {Labels: "statute.dev/retrofit: 'true'", Retrofitted: true, Schema: ruletest.ConditionsOnly},
	})
}
