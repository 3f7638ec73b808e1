package exports_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/fluxcd/pkg/apis/kustomize"
	fluxcel "github.com/fluxcd/pkg/runtime/cel"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/statute-dev/statute/e2e/lab"
	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/jsonmap"
)

// flux compiles expressions with Flux's own evaluator. An error is a verdict of its own.
func flux(t *testing.T, expressions kustomize.HealthCheckExpressions) func(object map[string]any) string {
	t.Helper()
	evaluator, err := fluxcel.NewStatusEvaluator(&expressions)
	lab.Must(t, err)
	return func(object map[string]any) string {
		result, err := evaluator.Evaluate(t.Context(), &unstructured.Unstructured{Object: object})
		if err != nil {
			return "error: " + err.Error()
		}
		return result.Status.String()
	}
}

// fluxAgrees allows for what Flux does itself, and for an object at rest, which it evaluates as kstatus does.
func fluxAgrees(verdict string, reading health.Result, object map[string]any) bool {
	top, hasObserved, _ := unstructured.NestedInt64(object, "status", "observedGeneration")
	isUnready := slices.ContainsFunc(jsonmap.List(object, "status", "conditions"), func(c any) bool {
		return c.(fields)["type"] == "Ready" && c.(fields)["status"] != "True"
	})
	isAtRest := reading.State == health.Paused || health.Suspension(object) != "" && !reading.Regardless
	switch {
	case hasObserved && top != 2, isAtRest && isUnready:
		return verdict == "InProgress"
	case reading.State == health.Paused && reading.HasGeneration && verdict == "InProgress":
		// A Ready that is left over holds it too.
		return strings.Contains(jsonmap.Key(object["status"]), `"observedGeneration":1`)
	case isAtRest, reading.State == health.Ready:
		return verdict == "Current"
	case reading.State == health.Stalled && (reading.HasGeneration || reading.Regardless):
		return verdict == "Failed"
	}
	return verdict == "InProgress"
}
