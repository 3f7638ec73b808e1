package filters_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"

	"github.com/statute-dev/statute/e2e/lab"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/ruletest/writes"
)

// misshapenWrites put each type of value at each place that the short tests read.
func misshapenWrites() map[string]check.Request {
	const widget = "{apiVersion: example.com/v1, kind: Widget, metadata: {name: w, generation: 2}, %s}"
	all := map[string]check.Request{}
	for _, form := range []string{
		"spec: %s",
		"status: %s",
		"status: {conditions: %s}",
		"status: {conditions: [%s]}",
		"status: {conditions: [%s, {type: Ready, status: 'True', observedGeneration: 2}]}",
		"status: {conditions: [{type: Ready, status: 'False'}, %s]}",
		"status: {observedGeneration: %s}",
		"status: {observedGeneration: 2, conditions: %s}",
		"status: {observedGeneration: 2, conditions: [%s]}",
		"status: {observedGeneration: 2, conditions: [%s, {type: Ready, observedGeneration: 3}]}",
		"status: {observedGeneration: 2, conditions: [{type: Ready, observedGeneration: %s}]}",
	} {
		for _, value := range []string{"null", "true", "2", "1.5", "text", "[]", "[[]]", "{}", "{observedGeneration: 2}"} {
			fields := fmt.Sprintf(form, value)
			all[fields] = check.Request{
				Resource: widgets(), Subresource: "status", Namespace: "shop", User: "alice",
				Old:    lab.Object(widget, "status: {phase: stored}").Object,
				Object: lab.Object(widget, fields).Object,
			}
		}
	}
	return all
}

func TestAValueOfAnyTypeIsJudgedWithoutAnError(t *testing.T) {
	t.Parallel()
	for _, require := range []string{"Any", "Both"} {
		s := &writes.Scenario{Snapshot: widgetsUnder(t, "rules: {observedGeneration: {require: "+require+"}}")}
		server := newAPIServer()
		builtins, _ := s.Snapshot.Builtins()
		var validators []validating.Validator
		for _, b := range builtins {
			validators = append(validators, compileBuiltin(t, b.Spec))
		}
		for fields, c := range misshapenWrites() {
			t.Run(require+" "+fields, func(t *testing.T) {
				sent, err := server.route(t, s.Snapshot.Routes(), c)
				lab.Must(t, err)
				o := outcomeOf(s, c)
				if problem := o.unsound(sent) + o.inexact(sent, c, nil); problem != "" {
					t.Error(problem)
				}
				if diff := cmp.Diff(byRules(o.evaluated), byBuiltins(t, builtins, validators, c)); diff != "" {
					t.Error(diff)
				}
			})
		}
	}
}
