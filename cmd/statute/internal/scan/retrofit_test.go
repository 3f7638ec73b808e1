package scan

import (
	"testing"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/ruletest"
)

func TestUnstamped(t *testing.T) {
	ruletest.Findings(t, "retrofit/unstamped", ofRetrofit, ruletest.Cases{
		"a Ready that status.observedGeneration has not followed": {
			Retrofitted: true,
			Schema:      ruletest.ConditionsOnly,
			New:         "status: {og: 0, conditions: [{Ready+, og: 3}]}",
			Want:        "warning",
		},
		"one that it has": {Retrofitted: true, Schema: ruletest.ConditionsOnly, New: "status: {og: 3, conditions: [{Ready+, og: 3}]}"},
	})
}

func TestWaiting(t *testing.T) {
	ruletest.Findings(t, "retrofit/waiting", ofRetrofit, ruletest.Cases{
		"a controller that never reports": {
			Retrofitted: true,
			Schema:      ruletest.ConditionsOnly,
			New:         "status: {og: 0}",
			Want:        "warning",
		},
		"one whose condition no dialect reads": {
			Retrofitted: true,
			Schema:      ruletest.ConditionsOnly,
			New:         "status: {og: 0, conditions: [{Billed+, og: 3}]}",
			Want:        "warning",
		},
		"readers would wait for a False Ready anyway": {
			Retrofitted: true,
			Schema:      ruletest.ConditionsOnly,
			New:         "status: {og: 0, conditions: [{Ready-, og: 3}]}",
		},
	})
}

func ofRetrofit(t *testing.T, c ruletest.Case) []check.Finding {
	return checkRetrofit(c.Resource(t).Retrofit().Mutator("v1"), ruletest.Object(t, c.New))
}
