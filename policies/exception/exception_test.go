package exception_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies/exception"
)

func TestAnExceptionAppliesAlikeInGoAndInCEL(t *testing.T) {
	library, err := cel.NewLibrary(check.RequestFacts, exception.Facts)
	if err != nil {
		t.Fatal(err)
	}
	evaluator, write := ruletest.NewEvaluator(t), ruletest.Case{Manager: "helm"}.Change(t, ruletest.Main)
	write.Groups = []string{"staff", "writers"}
	for lists, want := range map[string]bool{
		"checks: ['a/*'], resources: [widgets.example.com]": true,
		"checks: [a/c]":                                            false,
		"resources: [widgets]":                                     false,
		"namespaces: [shop], names: ['ca?t']":                      true,
		"namespaces: [shop], names: [other]":                       false,
		"users: [alice], groups: ['writ*'], fieldManagers: [helm]": true,
		"groups: ['staff*writers']":                                false,
	} {
		list := exception.List{{Exception: ruletest.Parse[exception.Exception](t, "{"+lists+"}")}}
		_, inGo := list.Find("a/b", write, false)
		options := cel.Options{"exceptions": list.Option("widgets.example.com", []string{"a/b"}, false)}
		inCEL := evaluator.Matches(t, library.Scope([]cel.Options{options}, "").Condition("excepted('a/b')"), write)
		if inGo != want || inCEL != want {
			t.Errorf("%s: %t in Go, and %t in CEL", lists, inGo, inCEL)
		}
	}
}
