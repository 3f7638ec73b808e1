package retrofit_test

import (
	"errors"
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies"
)

func TestMissing(t *testing.T) {
	find := func(t *testing.T, c ruletest.Case) []check.Finding { return c.Resource(t).Retrofit().CheckApplied() }
	ruletest.Findings(t, "retrofit/missing", find, ruletest.Cases{
		"the label without the edit":  {Labels: "statute.dev/retrofit: 'true'", Want: "warning"},
		"the option without the edit": {Rules: "retrofit: {}", Want: "warning"},
		"the label with it":           {Labels: "statute.dev/retrofit: 'true'", Retrofitted: true},
	})
}

func TestPartial(t *testing.T) {
	find := func(t *testing.T, c ruletest.Case) []check.Finding { return c.Resource(t).Retrofit().CheckPlans() }
	ruletest.Findings(t, "schema/retrofit-partial", find, ruletest.Cases{
		"a required field rules out the default": {
			Labels:      "statute.dev/retrofit: 'true'",
			Retrofitted: true,
			Schema:      "{type: object, required: [phase], properties: {phase: {type: string}}}",
			Want:        "warning",
		},
		"so does a string observedGeneration field": {
			Labels:      "statute.dev/retrofit: 'true'",
			Retrofitted: true,
			Schema:      ruletest.StringField,
			Want:        "warning",
		},
		"a plain schema takes all of it": {Labels: "statute.dev/retrofit: 'true'", Retrofitted: true, Schema: ruletest.ConditionsOnly},
	})
}

func TestARetrofitStartsOnlyWhereItMayBeRepaired(t *testing.T) {
	const label = "statute.dev/retrofit: 'true'"
	for name, test := range map[string]struct {
		stored, written ruletest.Case
		want            string
	}{
		"a label alone":     {written: ruletest.Case{Labels: label}, want: "warned, 0 edits"},
		"a policy alone":    {stored: ruletest.Case{Rules: "retrofit: {}"}, want: "warned, 0 edits"},
		"a stored mark":     {stored: ruletest.Case{Retrofitted: true}, written: ruletest.Case{Labels: label}, want: "edited, 2 edits"},
		"a written mark":    {written: ruletest.Case{Labels: label, Retrofitted: true}, want: "allowed, 0 edits"},
		"a label that goes": {written: ruletest.Case{Retrofitted: true}, want: "edited, 2 edits"},
	} {
		change := ruletest.CRDChange(t, test.stored, test.written)
		snapshot := test.stored.Snapshot(t)
		snapshot.CheckRights = func(schema.GroupResource) error { return errors.New("no") }
		d := snapshot.Decide(policies.Mutating, change)
		if got := fmt.Sprintf("%s, %d edits", d.Verdict(), len(d.Edits)); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestUndone(t *testing.T) {
	ruletest.Cases{
		"the author's observedGeneration field keeps stored placeholders": {Schema: ruletest.BothFields, Want: "warn"},
		"an added observedGeneration field is pruned with them":           {Schema: ruletest.ConditionsOnly},
	}.Run(t, func(t *testing.T, written ruletest.Case) string {
		stored := written
		stored.Retrofitted = true
		return ruletest.Actions("retrofit/undone", ruletest.Rewrite(t, policies.Validating, stored, written))
	})
}
