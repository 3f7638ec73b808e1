package conduct_test

import (
	"strconv"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies/rules/conduct"
)

// grade runs tables whose New is a trial, with a step between semicolons: its generation, what was
// being done, and its status. Old says how a request was left.
func grade(t *testing.T, graded check.Check, cases ruletest.Cases) {
	stages := map[string]conduct.Stage{"converging": conduct.Converging, "requesting": conduct.Requesting, "idling": conduct.Idling}
	cases.Run(t, func(t *testing.T, c ruletest.Case) string {
		trial := conduct.Trial{Unhandled: c.Old}
		for step := range strings.SplitSeq(c.New, "; ") {
			words := strings.SplitN(step, " ", 3)
			generation, _ := strconv.ParseInt(words[0], 10, 64)
			o := unstructured.Unstructured{Object: ruletest.Object(t, "status: "+words[2])}
			o.SetGeneration(generation)
			trial.Steps = append(trial.Steps, conduct.Step{Object: o.Object, Stage: stages[words[1]]})
		}
		return ruletest.Severities(graded.Name, check.Run([]check.Check{graded}, check.Conform, conduct.Read(trial, c.Resource(t).Health("v1"))))
	})
}
