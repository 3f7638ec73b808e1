package retrofitting_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies/rules/retrofitting"
)

func TestMissing(t *testing.T) {
	ruletest.Schemas(t, retrofitting.Missing(), ruletest.Cases{
		"the label without the edit":  {Labels: "statute.dev/retrofit: 'true'", Want: "warning"},
		"the option without the edit": {Rules: "retrofit: {}", Want: "warning"},
		"the label with it":           {Labels: "statute.dev/retrofit: 'true'", Retrofitted: true},
	})
}
