package kind

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/internal/summary"
)

func TestJudge(t *testing.T) {
	parsed := ruletest.Config(t, "").WithPresets()
	const flux, argo = "helm.toolkit.fluxcd.io", "argoproj.io"
	ready := func(status, reason string) string {
		return fmt.Sprintf("{type: Ready, status: '%s', reason: %s, observedGeneration: 2}", status, reason)
	}
	const reconciling = "{type: Reconciling, status: 'True', reason: Progressing}"
	for name, test := range map[string]struct {
		group, fields    string
		waiting, handled State
	}{
		"no status is not ready":          {"example.com", "", Waiting, Ready},
		"an old Ready is not":             {"example.com", "status: {conditions: [{type: Ready, status: 'True', observedGeneration: 1}]}", Waiting, Waiting},
		"the condition's own value is":    {"example.com", "status: {conditions: [" + ready("True", "Done") + "]}", Ready, Ready},
		"Stalled fails at once":           {"example.com", "status: {conditions: [{type: Stalled, status: 'True', observedGeneration: 2}]}", Failed, Failed},
		"a failure may be retried":        {flux, "status: {conditions: [" + ready("False", "UpgradeFailed") + "]}", Waiting, Failed},
		"bad values hide behind progress": {flux, "status: {conditions: [" + ready("False", "ValuesError") + ", " + reconciling + "]}", Waiting, Failed},
		"a cancelled health check is not": {flux, "status: {conditions: [" + ready("False", "HealthCheckCanceled") + "]}", Waiting, Waiting},
		"an OCI repository has no status": {"source.toolkit.fluxcd.io", "kind: HelmRepository, spec: {type: oci}", Ready, Ready},
		"Argo CD reports its health":      {argo, "status: {health: {status: Progressing}}", Waiting, Waiting},
	} {
		var o unstructured.Unstructured
		if err := yaml.Unmarshal([]byte("{metadata: {generation: 2}, "+test.fields+"}"), &o.Object); err != nil {
			t.Fatal(err)
		}
		k := &Kind{Custom: true, Health: parsed.Resource(summary.CRD{Group: test.group, Kind: cmp.Or(o.GetKind(), "Application")}).Health("")}
		if waiting, handled := Evaluate(k.Read(&o)), k.EvaluateHandled(&o); waiting.State != test.waiting || handled.State != test.handled {
			t.Errorf("%s: a wait gives %+v, and a handled request %+v", name, waiting, handled)
		}
	}
}

func TestAMessageIsOneShortLine(t *testing.T) {
	o := &unstructured.Unstructured{Object: ruletest.Object(t, `status: {conditions: [{Ready-, message: "a\nb: ready`+strings.Repeat("x", 300_000)+`"}]}`)}
	k := &Kind{Custom: true, Health: ruletest.Case{}.Resource(t).Health("")}
	if got := k.Read(o).Message; !strings.HasPrefix(got, "a b: ready") || len(got) > 1100 {
		t.Errorf("got %d bytes: %.20q", len(got), got)
	}
}

func TestAJobIsReadyWhenItIsComplete(t *testing.T) {
	const job, pod = "apiVersion: batch/v1, kind: Job, ", "apiVersion: v1, kind: Pod, "
	for fields, want := range map[string]State{
		job + "status: {startTime: '2026-01-01T00:00:00Z', active: 1}": Waiting,
		job + "status: {conditions: [{Complete+}]}":                    Ready,
		job + "status: {conditions: [{Failed+}]}":                      Failed,
		pod + "status: {phase: Failed}":                                Failed,
		pod + "status: {phase: Succeeded}":                             Ready,
	} {
		o := &unstructured.Unstructured{Object: ruletest.Parse[map[string]any](t, "{"+fields+"}")}
		if got := Evaluate((&Kind{}).Read(o)); got.State != want {
			t.Errorf("%s: got %+v", fields, got)
		}
	}
}
