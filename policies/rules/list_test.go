package rules_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies/filters"
	"github.com/statute-dev/statute/policies/rules"
)

func TestTheCELOfEveryCheckNamesOnlyWhatIsDeclared(t *testing.T) {
	if _, err := filters.NewLanguage(rules.Checks(), rules.Edits(), rules.CEL()); err != nil {
		t.Error(err)
	}
}

func TestEachCheckIsWhole(t *testing.T) {
	seen := map[string]bool{}
	for _, c := range rules.Checks() {
		if seen[c.Name] || !strings.HasSuffix(c.Summary, ".") || c.Severity == "" || c.MadeBy == 0 || c.Message == "" || c.Remedy == "" {
			t.Errorf("%s is listed twice, or lacks a field", c.Name)
		}
		seen[c.Name] = true
	}
}

// A check of another type would never find anything.
func TestEachCheckOfWritesTakesTheFactsThatItsRuleReads(t *testing.T) {
	var all []string
	for field := range reflect.TypeFor[rules.Set]().Fields() {
		all = append(all, strings.TrimSuffix(field.Tag.Get("json"), ",omitempty")+": {}")
	}
	c := ruletest.Case{Rules: strings.Join(all, ", "), Schema: ruletest.ConditionsOnly, Retrofitted: true}
	c.Old, c.New = "conditions: [{Ready+}, {Other+}]", "conditions: [{Other+}, {Ready+}]"
	read := map[string][]reflect.Type{}
	for _, subresource := range []string{ruletest.Main, ruletest.Status} {
		change := c.Change(t, subresource)
		target := check.Target{Resource: change.Resource, Subresource: subresource, Schema: c.Inspector(t).CRD().Version("v1")}
		for _, options := range c.Inspector(t).Rules().Enabled() {
			if reader := options.Bind(target); reader != nil {
				read[options.Name()] = append(read[options.Name()], reflect.TypeOf(reader.Read(change)))
			}
		}
	}
	for _, one := range rules.Checks() {
		if one.FindsCEL+one.SendsCEL != "" && !slices.Contains(read[one.Rule()], one.Finds.Reads) {
			t.Errorf("%s takes %v, and its rule reads %v", one.Name, one.Finds.Reads, read[one.Rule()])
		}
	}
	for _, edit := range rules.Edits() {
		if facts, bound := read[edit.Rule]; bound && !slices.Contains(facts, edit.Makes.Reads) {
			t.Errorf("the edit of %s takes %v, and its rule reads %v", edit.Rule, edit.Makes.Reads, facts)
		}
	}
}
