package policies_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/webhook/pipeline"
)

func TestLowered(t *testing.T) {
	const byTeam = "match: [{crdSelector: {matchLabels: {team: a}}}]"
	ruletest.Cases{
		"a lower label is logged":                         {Old: "statute.dev/mode: enforce", New: "statute.dev/mode: warn", Want: "log"},
		"so is its removal":                               {Old: "statute.dev/mode: audit", Want: "log"},
		"and a label below the policy's mode":             {Old: "team: a", New: "team: a, statute.dev/mode: audit", Want: "log"},
		"and the removal of one that a policy selects by": {Old: "team: a", Want: "log"},
		"also under maxMode":                              {Config: "maxMode: Audit", Old: "team: a", New: "team: a, statute.dev/mode: warn", Want: "log"},
		"a higher one is not":                             {Old: "statute.dev/mode: audit", New: "statute.dev/mode: warn"},
		"nor a removal that raises the mode":              {Old: "team: a, statute.dev/mode: audit", New: "team: a"},
		"nor an enrolment":                                {New: "statute.dev/mode: audit"},
	}.Run(t, func(t *testing.T, c ruletest.Case) string {
		config := ruletest.Config(t, "{policies: {p: {mode: Enforce, "+byTeam+"}}, "+c.Config+"}")
		change := ruletest.CRDChange(t, ruletest.Case{Labels: c.Old}, ruletest.Case{Labels: c.New})
		return ruletest.Actions("policy/lowered", pipeline.New(config, nil, nil).Decide(policies.Validating, change))
	})
}

func TestTheRemovalOfACategoryIsSentAndLogged(t *testing.T) {
	snapshot := ruletest.Snapshot(t, ruletest.Config(t, "policies: {p: {match: [{categories: [managed]}]}}"))
	change := ruletest.CRDChange(t, ruletest.Case{}, ruletest.Case{})
	jsonmap.Map(change.Old, "spec", "names")["categories"] = []any{"managed"}
	jsonmap.Map(change.Old, "metadata")["generation"] = int64(1)
	jsonmap.Map(change.Object, "metadata")["generation"] = int64(2)
	sent := ruletest.NewEvaluator(t).Matches(t, snapshot.Routes()[0].Observe, change)
	if got := ruletest.Actions("policy/lowered", snapshot.Decide(policies.Validating, change)); !sent || got != "log" {
		t.Errorf("sent is %t, and the action %q", sent, got)
	}
}

func TestShadowed(t *testing.T) {
	ruletest.Cases{
		"a later policy matches too": {
			Config: "policies: {a: {match: [{groups: ['*']}]}, b: {match: [{resources: [widgets]}]}}",
			Want:   "hint",
		},
		"it matches something else": {Config: "policies: {a: {match: [{groups: ['*']}]}, b: {match: [{resources: [gadgets]}]}}"},
	}.Run(t, func(t *testing.T, c ruletest.Case) string {
		config := ruletest.Config(t, c.Config)
		return ruletest.Severities("policy/shadowed", policies.CheckMatching(ruletest.Describe(t, config, c.Definition(t))))
	})
}

func TestUnknownMode(t *testing.T) {
	find := func(t *testing.T, c ruletest.Case) []check.Finding { return policies.CheckMatching(c.Resource(t)) }
	ruletest.Findings(t, "schema/unknown-mode", find, ruletest.Cases{
		"a misspelled mode":   {Labels: "statute.dev/mode: enforced", Want: "warning"},
		"letter case is free": {Labels: "statute.dev/mode: Enforce"},
	})
}
