package filters_test

import (
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies/filters"
	"github.com/statute-dev/statute/policies/rule"
)

// sized is a rule with a check that denies above a limit, and one that warns at it.
func sized(tooBig cel.Expr) (*filters.Language, error) {
	return filters.NewLanguage([]rule.Description{{
		Name: "size",
		CEL:  rule.CEL{Facts: "option limit", Passes: "object.spec.size < limit", Decidable: "true"},
		Checks: []rule.CheckDescription{
			{Name: "size/above", Summary: "Too big.", Denies: true, CheckCEL: rule.CheckCEL{Finds: tooBig}},
			{Name: "size/at", Summary: "Big.", CheckCEL: rule.CheckCEL{Finds: "object.spec.size == limit"}},
		},
	}})
}

func TestACheckWithAnUnknownNameIsRefused(t *testing.T) {
	if _, err := sized("object.spec.size > limt"); err == nil || !strings.Contains(err.Error(), "unknown name limt") {
		t.Errorf("got %v", err)
	}
}

func TestEachRequestMatchesTheConditionOfItsOutcome(t *testing.T) {
	language, err := sized("object.spec.size > limit")
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]string{}
	var targets []filters.Target
	add := func(outcome, resource string, mode check.Mode, limit int64, fields string) {
		policy := ruletest.Case{Policy: fields}.ParsedConfig(t).Active[0]
		policy.Name, want[resource] = resource, outcome
		rule := filters.Rule{Name: "size", Mode: mode, Options: func() cel.Options { return cel.Options{"limit": cel.Int(limit)} }}
		route := filters.Route{Resource: schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: resource}}
		targets = append(targets, filters.Target{Route: route, Rows: []filters.Row{{Policy: policy, Rules: []filters.Rule{rule}}}})
	}
	except := func(lists string) string { return "exceptions: {e: {reason: r, " + lists + "}}" }
	add("deny", "denied", check.Enforce, 2, "")
	add("observe", "advised", check.Enforce, 3, "")
	add("", "conforming", check.Enforce, 4, "")
	add("observe", "warned", check.Warn, 2, "")
	add("observe", "exempt", check.Enforce, 2, "exempt: {users: ['ali*']}")
	add("", "excluded", check.Enforce, 2, "namespaces: {exclude: [shop]}")
	add("observe", "by-object", check.Enforce, 2, except("namespaces: [shop], names: ['ca?t']"))
	add("observe", "by-writer", check.Enforce, 2, except("users: [alice], groups: ['writ*'], fieldManagers: [helm]"))
	add("deny", "other-name", check.Enforce, 2, except("namespaces: [shop], names: [other]"))
	add("deny", "other-resource", check.Enforce, 2, except("resources: [widgets]"))
	add("deny", "across-groups", check.Enforce, 2, except("groups: ['staff*writers']"))

	evaluator, got := ruletest.NewEvaluator(t), map[string]string{}
	request := ruletest.Case{New: "spec: {size: 3}", Manager: "helm"}.Change(t, ruletest.Main)
	request.Groups = []string{"staff", "writers"}
	routes := language.Routes(filters.Scope{Config: ruletest.Config(t, "")}, targets)
	for _, route := range routes {
		request.Resource = route.Resource
		got[route.Resource.Resource] = ""
		for name, condition := range map[string]string{"deny": route.Deny, "observe": route.Observe} {
			if evaluator.Matches(t, condition, request) {
				got[route.Resource.Resource] += name
			}
		}
		if route.Observe != routes[0].Observe {
			t.Error("the resources do not share one match condition")
		}
	}
	if diff := gocmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
