package status_test

import (
	"strings"
	"testing"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/internal/status"
)

func read(t *testing.T, c ruletest.Case) (status.Reader, status.Write) {
	t.Helper()
	reader, change := c.Resource(t).Status("v1"), c.Change(t, ruletest.Status)
	return reader, reader.Read(change.Object, change.Old)
}

func TestEachFactIsTheSameInGoAndInCEL(t *testing.T) {
	library, err := cel.NewLibrary(append(status.Facts(), check.RequestFacts)...)
	if err != nil {
		t.Fatal(err)
	}
	facts := []struct {
		name   string
		source cel.Expr
		inGo   func(status.Write) bool
	}{
		{"notReady", "notReady", status.Write.NotReady},
		{"changes", "changesStatus", func(w status.Write) bool { return w.Changes() }},
		{"empty", "emptyBeside([])", func(w status.Write) bool { return w.Empty() }},
		{"top", "observedIsSupplied", status.Write.ObservedIsSupplied},
		{"changed", "anyCondition(where, item, isChanged(where, item))", func(w status.Write) bool { return w.Any(status.Condition.Changed) }},
		{"supplied", "anyCondition(where, item, isSupplied(where, item))", func(w status.Write) bool { return w.Any(status.Condition.Supplied) }},
	}
	evaluator := ruletest.NewEvaluator(t)
	ruletest.Cases{
		"nothing":                                 {Want: "empty"},
		"a withdrawn report":                      {Old: "conditions: [{Ready+}]", New: "conditions: []", Want: "changes empty"},
		"a new generation":                        {Old: "og: 2", New: "og: 3", Want: "changes top"},
		"the same one as a string":                {Old: "og: 3", New: "og: '3'", Want: "changes"},
		"a condition that moves":                  {Old: "conditions: [{Ready+, og: 3}, {Other+}]", New: "conditions: [{Other+}, {Ready+, og: 3}]", Want: "changes"},
		"one with a new value":                    {Old: "conditions: [{Ready+, og: 2}]", New: "conditions: [{Ready+, og: 3}]", Want: "changes changed supplied"},
		"one that is not True":                    {New: "conditions: [{Ready-}]", Want: "notReady changes changed"},
		"an alarm":                                {New: "conditions: [{Ready+}, {Stalled+}]", Want: "notReady changes changed"},
		"an alarm in a copied list":               {Schema: ruletest.WithOtherList, New: "childConditions: [{Stalled+}]", Want: "changes changed"},
		"a nested list without a ready condition": {Schema: ruletest.NestedOnly, New: "parents: [{conditions: [{Other+}]}]", Want: "notReady changes changed"},
		"a phase in any case":                     {New: "phase: PENDING", Want: "notReady changes"},
		"wrong types":                             {New: "og: [], phase: 1, conditions: [1, null]", Want: "changes"},
	}.Run(t, func(t *testing.T, c ruletest.Case) string {
		reader, w := read(t, c)
		var holding []string
		for _, fact := range facts {
			filter := library.Scope([]cel.Options{reader.Options()}, "").Condition(fact.source)
			if got := evaluator.Matches(t, filter, c.Change(t, ruletest.Status)); got != fact.inGo(w) {
				t.Errorf("%s is %t in CEL only", fact.name, got)
			}
			if fact.inGo(w) {
				holding = append(holding, fact.name)
			}
		}
		return strings.Join(holding, " ")
	})
}
