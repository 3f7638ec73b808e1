package ruletest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	celgo "github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"github.com/google/cel-go/ext"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/ruletest/writes"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/policies/filters"
	"github.com/statute-dev/statute/webhook/pipeline"
)

// Evaluator runs generated CEL, and parses each expression once. The e2e module runs it in the API server's own code.
type Evaluator struct {
	environment *celgo.Env
	programs    map[string]celgo.Program
}

// NewEvaluator has the functions of Kubernetes that facts may use.
func NewEvaluator(t testing.TB) *Evaluator {
	t.Helper()
	sum := celgo.UnaryBinding(func(list ref.Val) ref.Val {
		var total types.Int
		for items := list.(traits.Lister).Iterator(); items.HasNext() == types.True; {
			total += items.Next().(types.Int)
		}
		return total
	})
	environment, err := celgo.NewEnv(ext.Strings(), celgo.OptionalTypes(), celgo.CrossTypeNumericComparisons(true),
		celgo.Function("sum", celgo.MemberOverload("list_sum", []*celgo.Type{celgo.ListType(celgo.DynType)}, celgo.IntType, sum)))
	if err != nil {
		t.Fatal(err)
	}
	return &Evaluator{environment, map[string]celgo.Program{}}
}

// Evaluate returns an error of the evaluation as its value.
func (e *Evaluator) Evaluate(t testing.TB, source string, variables map[string]any) ref.Val {
	t.Helper()
	if e.programs[source] == nil {
		tree, problems := e.environment.Parse(source)
		if problems.Err() != nil {
			t.Fatal(problems)
		}
		program, err := e.environment.Program(tree)
		if err != nil {
			t.Fatal(err)
		}
		e.programs[source] = program
	}
	value, _, _ := e.programs[source].Eval(variables)
	return value
}

// Matches runs a match condition, which must be total.
func (e *Evaluator) Matches(t testing.TB, filter string, c check.Request) bool {
	t.Helper()
	value := e.Evaluate(t, cmp.Or(filter, "false"), Activation(t, c))
	if types.IsError(value) {
		t.Fatalf("the match condition fails: %v", value)
	}
	return value == types.True
}

// Activation has what the API server tells an expression about a write.
func Activation(t testing.TB, c check.Request) map[string]any {
	t.Helper()
	var review struct {
		Request map[string]any `json:"request"`
	}
	if err := kjson.Unmarshal(writes.Review(c), &review); err != nil {
		t.Fatal(err)
	}
	return map[string]any{"request": review.Request, "object": review.Request["object"], "oldObject": review.Request["oldObject"]}
}

// Recorded returns the findings that the built-in policies leave in the audit log.
func (e *Evaluator) Recorded(t testing.TB, snapshot *pipeline.Snapshot, c check.Request) (all []check.Finding) {
	t.Helper()
	builtins, _ := snapshot.Builtins()
	for _, b := range builtins {
		if b.Spec.AuditAnnotations == nil || routeOf(b.Routes, c) == nil || !e.Matches(t, b.Spec.MatchConditions[0].Expression, c) {
			continue
		}
		activation, variables := Activation(t, c), map[string]any{}
		activation["variables"] = variables
		for _, v := range b.Spec.Variables {
			variables[v.Name] = e.Evaluate(t, v.Expression, activation)
		}
		value := e.Evaluate(t, b.Spec.AuditAnnotations[0].ValueExpression, activation)
		var findings []check.Finding
		if err := json.Unmarshal([]byte(cmp.Or(fmt.Sprint(value), "[]")), &findings); err != nil {
			t.Fatalf("the annotation is %v", value)
		}
		all = append(all, findings...)
	}
	return all
}

func routeOf(routes []filters.Route, c check.Request) *filters.Route {
	for _, r := range routes {
		if r.Resource == c.Resource && r.Subresource == c.Subresource && (c.Old != nil || r.Create) {
			return &r
		}
	}
	return nil
}

// expectFindings holds the match conditions and the built-in policies to what the Go of one check has found.
func (e *Evaluator) expectFindings(t *testing.T, name string, snapshot *pipeline.Snapshot, c check.Request, d policies.Decision) {
	t.Helper()
	route := cmp.Or(routeOf(snapshot.Routes(), c), &filters.Route{})
	denied := e.Matches(t, route.Deny, c)
	if denied != (d.Verdict() == policies.Denied) {
		t.Errorf("the deny match condition gives %t for a write that is %s", denied, d.Verdict())
	}
	if d.Findings != nil && !denied && !e.Matches(t, route.Observe, c) {
		t.Error("no match condition sends the write")
	}
	// A built-in policy has one finding for each check: the heaviest.
	heaviest := func(findings []check.Finding) check.Action {
		for _, action := range []check.Action{check.ActionDeny, check.ActionWarn, check.ActionLog} {
			if slices.ContainsFunc(findings, func(f check.Finding) bool { return f.Check == name && f.Action == action }) {
				return action
			}
		}
		return ""
	}
	_, leftOut := snapshot.Builtins()
	isDecidable := !slices.ContainsFunc(leftOut, func(what string) bool { return strings.HasPrefix(what, name+",") })
	if got, want := heaviest(e.Recorded(t, snapshot, c)), heaviest(d.Findings); got != want && isDecidable {
		t.Errorf("the CEL gives %q, and the Go %q", got, want)
	}
}
