package filters_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/statute-dev/statute/e2e/lab"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/ruletest/writes"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/policies/filters"
)

// compileBuiltin fails closed, so that an evaluation error shows.
func compileBuiltin(t testing.TB, spec registrationv1.ValidatingAdmissionPolicySpec) validating.Validator {
	compiler, err := cel.NewCompositedCompiler(oldestEnvironment())
	lab.Must(t, err)
	declared := cel.OptionalVariableDeclarations{HasAuthorizer: true}
	for _, v := range spec.Variables {
		if result := compiler.CompileAndStoreVariable(&validating.Variable{Name: v.Name, Expression: v.Expression}, declared, environment.NewExpressions); result.Error != nil {
			t.Fatalf("%s: %v", v.Name, result.Error)
		}
	}
	compile := func(expressions []cel.ExpressionAccessor) cel.ConditionEvaluator {
		compiled := compiler.CompileCondition(expressions, declared, environment.NewExpressions)
		lab.Must(t, errors.Join(compiled.CompilationErrors()...))
		return compiled
	}
	var validations, annotations []cel.ExpressionAccessor
	messages := make([]cel.ExpressionAccessor, len(spec.Validations))
	for i, v := range spec.Validations {
		validations = append(validations, &validating.ValidationCondition{Expression: v.Expression, Message: v.Message, Reason: v.Reason})
		if v.MessageExpression != "" {
			messages[i] = &validating.MessageExpressionCondition{MessageExpression: v.MessageExpression}
		}
	}
	for _, a := range spec.AuditAnnotations {
		annotations = append(annotations, &validating.AuditAnnotationCondition{Key: a.Key, ValueExpression: a.ValueExpression})
	}
	fail := new(registrationv1.Fail)
	gate := compile([]cel.ExpressionAccessor{(*matchconditions.MatchCondition)(&spec.MatchConditions[0])})
	return validating.NewValidator(compile(validations), matchconditions.NewMatcher(gate, fail, "policy", "validate", "statute"),
		compile(annotations), compile(messages), fail, nil)
}

// said is what a write's author and the audit log are told, by policy and check.
type said struct {
	Recorded map[string]check.Finding
	// Texts has "Deny" or "Warn", and what the text says has kept the write from being denied.
	Texts map[string]string
}

var opening = regexp.MustCompile(`would be denied|allowed by the exception .*?[0-9]"?: `)

func (s said) note(action any, text string) {
	name, _, _ := strings.Cut(text, ":")
	s.Texts[name+text[strings.LastIndex(text, " (policy "):]] = fmt.Sprint(action, " ", opening.FindString(text))
}

func byBuiltins(t *testing.T, all []filters.Builtin, validators []validating.Validator, c check.Request) said {
	s := said{map[string]check.Finding{}, map[string]string{}}
	for i, b := range all {
		if !slices.ContainsFunc(b.Routes, func(r filters.Route) bool { return reaches(r, c) }) {
			continue
		}
		result := validators[i].Validate(t.Context(), c.Resource, attributes(c), nil, nil, celconfig.RuntimeCELCostBudget, nil)
		for _, d := range result.Decisions {
			if d.Evaluation == validating.EvalError || d.Action == validating.ActionDeny && !strings.Contains(d.Message, " (policy ") {
				t.Fatalf("%.1000s", d.Message)
			}
			if d.Action == validating.ActionDeny {
				s.note(b.Action, d.Message)
			}
		}
		for _, a := range result.AuditAnnotations {
			lab.Must(t, lab.Expect(a.Error == "", "%.1000s", a.Error))
			if a.Action == validating.AuditAnnotationActionPublish {
				var findings []check.Finding
				lab.Must(t, json.Unmarshal([]byte(a.Value), &findings))
				for _, f := range findings {
					f.Message = ""
					s.Recorded[f.Policy+" "+f.Check] = f
				}
			}
		}
	}
	return s
}

// unknownKey needs an edit distance, which CEL lacks, so built-in policies leave it out.
const unknownKey = "reconcile-request/unknown-key"

// byRules keeps the heaviest finding of each check, since a built-in policy has one validation for it.
func byRules(d policies.Decision) said {
	s := said{map[string]check.Finding{}, map[string]string{}}
	for _, f := range d.Findings {
		if f.Check == unknownKey {
			continue
		}
		if known, has := s.Recorded[f.Policy+" "+f.Check]; !has || known.Advisory {
			s.Recorded[f.Policy+" "+f.Check] = check.Finding{Policy: f.Policy, Check: f.Check, Action: f.Action, Advisory: f.Advisory, Exempt: f.Exempt, Exception: f.Exception}
		}
	}
	for f := range maps.Values(s.Recorded) {
		if action, told := map[check.Action]string{check.ActionDeny: "Deny", check.ActionWarn: "Warn"}[f.Action]; told {
			s.note(action, f.Text())
		}
	}
	return s
}

func TestBuiltinPoliciesAgreeWithTheRules(t *testing.T) {
	t.Parallel()
	seen := map[string]int{}
	tried, excused := 0, 0
	eachScenario(t, *scenarios/2, func(seed uint64, s *writes.Scenario) {
		all, _ := s.Snapshot.Builtins()
		var validators []validating.Validator
		for _, b := range all {
			validators = append(validators, compileBuiltin(t, b.Spec))
		}
		for range 300 {
			c := s.Next()
			got, want := byBuiltins(t, all, validators, c), byRules(s.Snapshot.Decide(policies.Validating, c))
			tried++
			if isTooDeep(c) {
				// Past a bound they find less, and never more.
				excused++
				maps.DeleteFunc(want.Recorded, func(key string, _ check.Finding) bool { return got.Recorded[key] == check.Finding{} })
				maps.DeleteFunc(want.Texts, func(key, _ string) bool { return got.Texts[key] == "" })
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Fatalf("seed %d: %s\n%s", seed, diff, s.Explain(c))
			}
			for _, f := range got.Recorded {
				seen[f.Check]++
			}
		}
	})
	expectAllSeen(t, seen, slices.DeleteFunc(checksOfOneObject(), func(name string) bool { return name == unknownKey }))
	if excused*10 > tried {
		t.Errorf("%d of %d writes were past a bound", excused, tried)
	}
}
