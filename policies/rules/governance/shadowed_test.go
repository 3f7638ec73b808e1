package governance_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies/rules/governance"
)

func TestShadowed(t *testing.T) {
	ruletest.Cases{
		"a later policy matches too": {
			Config: "policies: {a: {match: [{groups: ['*']}]}, b: {match: [{resources: [widgets]}]}}",
			Want:   "hint",
		},
		"it matches something else": {Config: "policies: {a: {match: [{groups: ['*']}]}, b: {match: [{resources: [gadgets]}]}}"},
	}.Run(t, func(t *testing.T, c ruletest.Case) string {
		config := ruletest.Config(t, c.Config)
		return ruletest.Severities(governance.Shadowed().Name, config.Inspector(ruletest.Describe(t, config, c.Definition(t))).Schema())
	})
}
