package retrofitter

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestOnlyAServerSideApplyByArgoCDLoops(t *testing.T) {
	const schema = `{"f:spec":{"f:versions":{}}}`
	for name, test := range map[string]struct {
		manager, operation, fields string
		want                       bool
	}{
		"a server-side apply":         {"argocd-controller", "Apply", schema, true},
		"not a client-side one":       {"argocd-controller", "Update", schema, false},
		"nor Helm's":                  {"helm", "Apply", schema, false},
		"nor one with the edit in it": {"argocd-controller", "Apply", `{"f:metadata":{"f:labels":{"f:statute.dev/retrofit":{}}},"f:spec":{"f:versions":{}}}`, false},
	} {
		crd := &metav1.ObjectMeta{ManagedFields: []metav1.ManagedFieldsEntry{
			{Manager: test.manager, Operation: metav1.ManagedFieldsOperationType(test.operation), FieldsV1: metav1.NewFieldsV1(test.fields)},
		}}
		if got := isAppliedByArgoCD(crd); got != test.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
