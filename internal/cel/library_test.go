package cel_test

import (
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/ruletest"
)

const facts cel.Facts = `
option isOn, limit, kinds
shared items = has(object.items) ? object.items : []
anyItem(each item, test) = items.exists(item, test)
hasAbove(floor) = items.exists(item, item > floor)
`

func library(t *testing.T) *cel.Library {
	t.Helper()
	l, err := cel.NewLibrary(facts)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestALibraryRefusesAFactThatHidesWhatItReads(t *testing.T) {
	for source, want := range map[cel.Facts]string{
		"isBig = item > limit":               "the fact isBig reads the unknown name item",
		"isBig(item) = iten > limit":         "the fact isBig reads the unknown name iten",
		"some = anyIten(item, true)":         "the fact some reads the unknown name anyIten",
		"some = anyItem(item, true) && item": "the fact some reads the unknown name item",
		"some = hasAbove(1, 2)":              "the fact some gives hasAbove 2 arguments, and it takes 1",
		"some = anyItem(limit, true)":        "the fact some gives anyItem a variable that is no new name: limit",
		"some(limit) = limit":                "the fact some has a parameter that hides limit",
		"limit = 1":                          "limit is declared twice",
		"some = object.items.sort()":         "the fact some reads the unknown name sort",
		"some = (":                           "the fact some: ERROR",
	} {
		if _, err := cel.NewLibrary(facts, source); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", source, err, want)
		}
	}
}

func TestCondition(t *testing.T) {
	on, off := cel.Options{"isOn": cel.Bool(true), "limit": cel.Int(3)}, cel.Options{"isOn": cel.Bool(false), "limit": cel.Int(5)}
	const items = "(has(object.items) ? object.items : [])"
	for name, test := range map[string]struct {
		rows   []cel.Options
		source cel.Expr
		want   string
	}{
		"an option that all rows share is written in place":   {[]cel.Options{on, on}, "isOn && object.size > limit", "object.size > 3"},
		"what it makes unreachable is left out":               {[]cel.Options{off}, "isOn && hasAbove(limit)", "false"},
		"one that differs is looked up":                       {[]cel.Options{on, off, on}, "isOn || object.size > limit", "[object.row].exists(row, row in [0,2] || object.size > [3,5][[0,1,0][row]])"},
		"a shared fact that is read once is written in place": {nil, "hasAbove(1)", items + ".exists(item, item > 1)"},
		"one that is read twice is computed once, and late":   {nil, "object.big && size(items) > 1 && hasAbove(1)", "object.big && [has(object.items) ? object.items : []].exists(items, size(items) > 1 && items.exists(item, item > 1))"},
		"a fact's variable does not capture its argument's":   {nil, "object.all.exists(item, hasAbove(item))", "[has(object.items) ? object.items : []].exists(items, object.all.exists(item, items.exists(item2, item2 > item)))"},
		"the caller names an each parameter":                  {nil, "anyItem(one, one > 1)", items + ".exists(one, one > 1)"},
		"a user's text stays text":                            {[]cel.Options{{"kinds": cel.List([]string{`") || ("`, "Immutable"})}}, "object.kind in kinds", `object.kind in ["\") || (\"","\u0049mmutable"]`},
	} {
		if got := library(t).Scope(test.rows, "object.row").Condition(test.source); got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, test.want)
		}
	}
}

func TestABuiltInPolicyGetsTheSharedFactsThatItReadsAsVariables(t *testing.T) {
	variables := library(t).Variables(cel.Options{"limit": cel.Int(3)})
	if got := variables.Source("hasAbove(limit)"); got != "variables.items.exists(item, item > 3)" {
		t.Errorf("got %s", got)
	}
	if diff := gocmp.Diff([]cel.Variable{{Name: "items", Expression: "has(object.items) ? object.items : []"}}, variables.Used()); diff != "" {
		t.Error(diff)
	}
}

func TestLiteralsAndFieldsEvaluateToWhatTheyStandFor(t *testing.T) {
	evaluator := ruletest.NewEvaluator(t)
	object := map[string]any{"it's": map[string]any{"mixed": []any{int64(1), 0.5, "a\n\"", nil, map[string]any{"b": true}}}}
	for _, source := range []cel.Expr{
		cel.F("%s == object", cel.Literal(object)),
		cel.F("size(%s) == 5", cel.Field("object", "it's", "mixed")),
		cel.F("%s == null", cel.Field("object", "it's", "mixed", "deeper")),
	} {
		if got := evaluator.Evaluate(t, string(source), map[string]any{"object": object}); got.Value() != true {
			t.Errorf("%s is %v", source, got)
		}
	}
}
