package filters_test

import (
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/glob"
	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies/exception"
	"github.com/statute-dev/statute/policies/filters"
)

// sized is a rule with a check that denies above a limit, and one that warns at it.
func sized(t *testing.T, tooBig cel.Expr) (*filters.Language, error) {
	t.Helper()
	return filters.NewLanguage([]check.Check{
		{Name: "size/above", Summary: "Too big.", Severity: check.Error, FindsCEL: tooBig},
		{Name: "size/at", Summary: "Big.", Severity: check.Warning, FindsCEL: "object.spec.size == limit"},
	}, nil, []check.RuleCEL{{Rule: "size", Facts: "option limit", Passes: "object.spec.size < limit", Decidable: "true"}})
}

func TestACheckWithAnUnknownNameIsRefused(t *testing.T) {
	if _, err := sized(t, "object.spec.size > limt"); err == nil || !strings.Contains(err.Error(), "unknown name limt") {
		t.Errorf("got %v", err)
	}
}

func TestEachWriteMatchesTheFilterOfItsOutcome(t *testing.T) {
	language, err := sized(t, "object.spec.size > limit")
	if err != nil {
		t.Fatal(err)
	}
	compiler := language.NewCompiler()
	var targets []filters.Target
	add := func(resource string, mode check.Mode, limit int64, p filters.Policy) {
		p.Name, p.Rules = resource, []filters.Rule{{Name: "size", Mode: mode, Options: cel.Options{"limit": cel.Int(limit)}}}
		targets = append(targets, filters.Target{Resource: schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: resource}, Rows: []*filters.Row{compiler.Row(p, resource)}})
	}
	add("denied", check.Enforce, 2, filters.Policy{})
	add("advised", check.Enforce, 3, filters.Policy{})
	add("conforming", check.Enforce, 4, filters.Policy{})
	add("warned", check.Warn, 2, filters.Policy{})
	add("exempt", check.Enforce, 2, filters.Policy{Exempt: glob.Subjects{Users: glob.New("ali*")}})
	add("excluded", check.Enforce, 2, filters.Policy{Exclude: glob.New("shop")})
	add("excepted", check.Enforce, 2, filters.Policy{Exceptions: exception.List{{Exception: exception.Exception{Names: glob.New("cart")}}}})
	deny, observe := compiler.Compile(compiler.Deny("true"), targets), compiler.Compile(compiler.Observe("true", false), targets)

	evaluator, got := ruletest.NewEvaluator(t), map[string]string{}
	write := ruletest.Case{New: "spec: {size: 3}"}.Change(t, ruletest.Main)
	for i, target := range targets {
		write.Resource = target.Resource
		for name, filter := range map[string]string{"deny": deny[i], "observe": observe[i]} {
			if evaluator.Matches(t, filter, write) {
				got[target.Resource.Resource] += name
			}
		}
	}
	want := map[string]string{"denied": "deny", "advised": "observe", "warned": "observe", "exempt": "observe", "excepted": "observe"}
	if diff := gocmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if len(slices.Compact(observe)) != 1 {
		t.Error("the resources do not share one filter")
	}
}
