package retrofitting_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/policies/rules/retrofitting"
)

func TestUndone(t *testing.T) {
	ruletest.Cases{
		"the author's slot keeps stored placeholders": {Schema: ruletest.BothSlots, Want: "warn"},
		"an added slot is pruned with them":           {Schema: ruletest.ConditionsOnly},
	}.Run(t, func(t *testing.T, written ruletest.Case) string {
		stored := written
		stored.Retrofitted = true
		return ruletest.Actions(retrofitting.Undone().Name, ruletest.Rewrite(t, policies.Validating, stored, written))
	})
}
