package observedgeneration_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies/observedgeneration"
)

func TestMisread(t *testing.T) {
	ruletest.Schemas(t, observedgeneration.Misread(), ruletest.Cases{
		"kstatus reads no condition's generation": {Schema: ruletest.ConditionsOnly, Want: "hint"},
		"the retrofit cures that":                 {Schema: ruletest.ConditionsOnly, Retrofitted: true},
		"a defaulted top level needs no cure":     {Schema: ruletest.Defaulted},
	})
}
