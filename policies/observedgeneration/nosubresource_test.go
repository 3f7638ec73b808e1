package observedgeneration_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies/observedgeneration"
)

func TestNoSubresource(t *testing.T) {
	ruletest.Schemas(t, observedgeneration.NoSubresource(), ruletest.Cases{
		"a status without the subresource": {NoSubresource: true, Want: "warning"},
		"a status with it":                 {Schema: ruletest.BothSlots},
	})
}
