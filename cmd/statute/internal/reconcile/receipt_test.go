package reconcile

import (
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/statute-dev/statute/cmd/statute/internal/kind"
	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/internal/summary"
)

func presetKind(t *testing.T, group, plural string) *kind.Kind {
	t.Helper()
	parsed := ruletest.Config(t, "").WithPresets()
	crd := parsed.Resource(summary.CRD{Group: group, Plural: plural})
	return &kind.Kind{CRD: crd, Request: &crd.Policy.Rules.ReconcileRequest, Custom: true}
}

func TestArgoCDHasAnsweredOnlyOnceItHasReconciled(t *testing.T) {
	const requested, before, later = "metadata: {annotations: {argocd.argoproj.io/refresh: normal}}, ", "status: {reconciledAt: a}", "status: {reconciledAt: b}"
	for fields, want := range map[string]bool{requested + before: false, requested + later: false, before: false, later: true} {
		r := newReceipt(Target{Target: kind.Target{Kind: presetKind(t, "argoproj.io", "applications")}})
		r.sent(&unstructured.Unstructured{Object: ruletest.Object(t, requested+before)})
		if got, err := r.after(&unstructured.Unstructured{Object: ruletest.Object(t, fields)}); got != want || err != nil {
			t.Errorf("%s: got %t, %v", fields, got, err)
		}
	}
}

func TestAClusterExternalSecretReadsAnotherKey(t *testing.T) {
	for plural, want := range map[string]string{"externalsecrets": "force-sync", "clusterexternalsecrets": "external-secrets.io/force-sync"} {
		if got := presetKind(t, "external-secrets.io", plural).RequestKey(); got != want {
			t.Errorf("%s: got %s", plural, got)
		}
	}
}
