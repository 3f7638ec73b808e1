package governance_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies/rules/governance"
)

func TestUnknownMode(t *testing.T) {
	ruletest.Schemas(t, governance.UnknownMode(), ruletest.Cases{
		"a misspelled mode":   {Labels: "statute.dev/mode: enforced", Want: "warning"},
		"letter case is free": {Labels: "statute.dev/mode: Enforce"},
	})
}
