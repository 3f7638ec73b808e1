package summary_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/internal/summary"
)

func describe(field summary.ObservedField) string {
	if field.Exists() && !field.Writable {
		return "read-only"
	}
	return map[summary.FieldType]string{summary.NoField: "none", summary.IntegerField: "integer", summary.StringField: "string"}[field.Type]
}

func TestSlots(t *testing.T) {
	ruletest.Cases{
		"both":                              {Want: "integer; own status.conditions integer"},
		"a string":                          {Schema: ruletest.StringField, Want: "string"},
		"none":                              {Schema: ruletest.NoField, Want: "none; own status.conditions none"},
		"a nested list is the object's own": {Schema: ruletest.NestedOnly, Want: "none; own status.parents[].conditions integer"},
		"beside the main one, it is not":    {Schema: ruletest.WithOtherList, Want: "integer; status.childConditions integer; own status.conditions integer"},
		"unknown fields are kept":           {Schema: "{x-kubernetes-preserve-unknown-fields: true}", Want: "integer; own status.conditions integer"},
		"one that refuses some generations": {Schema: "{properties: {og: {type: integer, maximum: 9}}}", Want: "read-only"},
	}.Run(t, func(t *testing.T, c ruletest.Case) string {
		v := c.Resource(t).Version("v1")
		parts := []string{describe(v.Observed)}
		for _, list := range v.Lists {
			parts = append(parts, map[bool]string{true: "own "}[list.Primary]+list.Path.String()+" "+describe(list.Observed))
		}
		return strings.Join(parts, "; ")
	})
}

func TestASlotThatStoragePrunesIsNotWritable(t *testing.T) {
	v := ruletest.Case{Schema: ruletest.NoField, Other: ruletest.BothFields}.Resource(t).Version("v2")
	if v.Observed.Writable || v.Lists[0].Observed.Writable || !v.Erasable {
		t.Errorf("got %+v", v)
	}
}

func TestAMarkReadsBackFromAnyTitle(t *testing.T) {
	mark := summary.Additions{Observed: true, Zero: true, Lists: []string{"a b]"}}
	for _, title := range []string{"", "Status [of it]\n"} {
		if rest, got := summary.CutRecord(title + mark.String()); rest != title || !reflect.DeepEqual(got, mark) {
			t.Errorf("got %q and %+v", rest, got)
		}
		if rest, got := summary.CutRecord(title); rest != title || got.Any() {
			t.Errorf("without a mark, got %q and %+v", rest, got)
		}
	}
}
