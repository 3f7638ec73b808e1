package observedgeneration_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies/observedgeneration"
)

func TestStringSlot(t *testing.T) {
	ruletest.Schemas(t, observedgeneration.StringSlot(), ruletest.Cases{
		"kstatus cannot read a string": {Schema: ruletest.StringSlot, Want: "warning"},
		"nor a field that may be one":  {Schema: "{properties: {og: {x-kubernetes-int-or-string: true}}}", Want: "warning"},
		"it reads an integer":          {Schema: ruletest.BothSlots},
	})
}
