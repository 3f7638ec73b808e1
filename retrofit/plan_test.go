package retrofit_test

import (
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/internal/summary"
	"github.com/statute-dev/statute/retrofit"
)

func shapes(t *testing.T, crd map[string]any) []summary.Version {
	t.Helper()
	var typed apiextensionsv1.CustomResourceDefinition
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(crd, &typed); err != nil {
		t.Fatal(err)
	}
	return summary.Of(typed.Spec.Versions, nil)
}

func TestPlans(t *testing.T) {
	with := func(fields, more string) string {
		return "{type: object, properties: {phase: {type: string}, " + fields + "}, " + more + "}"
	}
	const setOnce = "mode: {type: string, default: auto, x-kubernetes-validations: [{rule: self == oldSelf}]}"
	ruletest.Cases{
		"a plain status takes all":                                 {Schema: with("", ""), Want: "slot placeholder default"},
		"the author's observedGeneration field stays the author's": {Schema: with("og: {type: integer}", ""), Want: "placeholder default"},
		"so does its default":                                      {Schema: ruletest.Defaulted},
		"an open status has an observedGeneration field":           {Schema: "{type: object, x-kubernetes-preserve-unknown-fields: true}", Want: "placeholder default"},
		"the placeholder is one field":                             {Schema: with("", "minProperties: 1"), Want: "slot placeholder default"},
		"and not two":                                              {Schema: with("", "minProperties: 2"), Want: "slot; in v1 status must have 2 fields"},
		"a required list can be empty":                             {Schema: with("'a b': {type: array}", "required: ['a b']"), Want: "slot placeholder default list=a+b"},
		"unless it needs an item":                                  {Schema: with("a: {type: array, minItems: 1}", "required: [a]"), Want: "slot; in v1 status.a is required"},
		"a minimum":                                                {Schema: with("og: {type: integer, minimum: 1}", ""), Want: "; in v1 status.observedGeneration has a minimum"},
		"an observedGeneration field for a number or a string":     {Schema: with("og: {x-kubernetes-int-or-string: true}", ""), Want: "; in v1 status.observedGeneration can be a string"},
		"a status without fields":                                  {Schema: "{type: object}", Want: "; in v1 status has no fields, so no controller can report in it"},
		"a default would wake a rule":                              {Schema: with(setOnce, ""), Want: "slot; in v1 a default would bring status.mode into being, and with it a validation rule on oldSelf"},
		"the author's has already":                                 {Schema: with(setOnce, "default: {}"), Want: "slot placeholder"},
		"one version speaks for all":                               {Schema: with("", ""), Other: with("", "required: [phase]"), Want: "slot; in v2 status.phase is required"},
		"no subresource":                                           {NoSubresource: true, Want: "; there is no status subresource"},
	}.Run(t, planned(retrofit.Wish{}))
}

func TestPlansWithTranslate(t *testing.T) {
	with := func(item, list string) string {
		return "{type: object, properties: {conditions: {type: array, items: {type: object, " + item + "}, " + list + "}}}"
	}
	const (
		words = "type: {type: string}, status: {type: string}"
		usual = "properties: {" + words + ", reason: {type: string}}"
		rest  = "slot placeholder default"
	)
	ruletest.Cases{
		"the author's list is used": {Schema: with(usual, ""), Want: rest + " translate"},
		"a list is added":           {Schema: ruletest.PhaseOnly, Want: rest + " translate conditions"},
		"the condition stands in for a placeholder below the minimum": {
			Schema: "{type: object, properties: {og: {type: integer, minimum: 1}}}",
			Want:   "default translate conditions waiting",
		},
		"the reason would be dropped": {Schema: with("properties: {"+words+"}", ""), Want: rest + "; in v1 a condition has no reason"},
		"the type would be refused": {
			Schema: with("properties: {type: {type: string, enum: [Synced]}, status: {type: string}, reason: {type: string}}", ""),
			Want:   rest + `; in v1 a condition's type cannot be "Reconciling"`,
		},
		"a field is required that Statute cannot fill": {Schema: with(usual+", required: [severity]", ""), Want: rest + "; in v1 each condition needs severity"},
		"the list has a rule": {
			Schema: with(usual, "x-kubernetes-validations: [{rule: size(self) < 2}]"),
			Want:   rest + "; in v1 status.conditions has validation rules",
		},
		"one version speaks for all": {Schema: with(usual, ""), Other: with("properties: {"+words+"}", ""), Want: rest + "; in v2 a condition has no reason"},
	}.Run(t, planned(retrofit.Wish{Translate: true}))
}

func TestAStaticKindGetsNothing(t *testing.T) {
	ruletest.Cases{"whatever its schema": {Want: "; this kind is healthy without a status"}}.Run(t, planned(retrofit.Wish{Translate: true, Static: true}))
}

// planned gives the words of the mark, and the reason for what is left out. The plan must not depend on an earlier mark.
func planned(wish retrofit.Wish) func(*testing.T, ruletest.Case) string {
	return func(t *testing.T, c ruletest.Case) string {
		plan := retrofit.Plans(shapes(t, c.Definition(t)), wish)[0]
		c.Retrofitted = true
		for _, c.Labels = range []string{"", "statute.dev/retrofit-translate: 'true'"} {
			if again := retrofit.Plans(shapes(t, c.Definition(t)), wish)[0]; !again.Additions.Equal(plan.Additions) {
				t.Errorf("with the record of {%s}, the plan is %v", c.Labels, again)
			}
		}
		words := strings.Trim(strings.TrimPrefix(plan.Additions.String(), summary.RecordPrefix), " ]")
		if _, reason, partial := strings.Cut(plan.LeftOut, "because "); partial {
			words += "; " + reason
		}
		return words
	}
}
