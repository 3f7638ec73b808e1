package rules_test

import (
	"strings"
	"testing"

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
