package exports_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/fluxcd/pkg/apis/kustomize"
	"sigs.k8s.io/yaml"

	"github.com/statute-dev/statute/e2e/lab"
)

func TestMain(m *testing.M) {
	lab.Prepare()
	m.Run()
}

func TestWhatTheCommandPrintsWorks(t *testing.T) {
	t.Parallel()
	s := lab.NewSandbox(t)
	crds := s.Write("crds.yaml", strings.Join(append(lab.CertManagerCRDs(t), lab.CRD("example.com", "Widget", lab.Slotted)), "\n---\n"))
	dialect, err := json.Marshal(fields{"dialects": fields{"d": fields{
		"match": fields{"groups": []any{"example.com"}},
		"rows": []any{
			fields{"fields": []any{"status.phase"}, "is": []any{hostile}, "means": "Stalled", "message": "status.phase"},
			fields{"conditions": []any{"Ready"}, "is": []any{"True"}, "means": "Ready"},
		},
	}}})
	lab.Must(t, err)
	config := s.Write("config.json", string(dialect))
	s.Write("scripts/_.io/_/health.lua", "\ufeffreturn {status = 'Suspended',\r\n message = 'theirs'}")

	var spec struct {
		HealthCheckExprs []kustomize.CustomHealthCheck `json:"healthCheckExprs"`
	}
	lab.Must(t, yaml.UnmarshalStrict([]byte(s.Run("statute", "readiness", "--flux", "--config", config, crds)), &spec))
	plain := s.Run("statute", "readiness", "--argocd", "--config", config, crds)
	guarded := s.Run("statute", "readiness", "--argocd", "--argocd-scripts", "scripts", crds)
	if strings.Contains(plain, "cert-manager.io_Certificate:") || !strings.Contains(guarded, "    return {status = 'Suspended',\n") {
		t.Errorf("got\n%s\nand\n%s", plain, guarded)
	}

	ready := func(generation int64) fields {
		return fields{"conditions": []any{fields{"type": "Ready", "status": "True", "message": "all done", "observedGeneration": generation}}}
	}
	for name, test := range map[string]struct {
		kind, patch string
		status      fields
		flux        string
		argo        answer
	}{
		"Argo CD's script decides about a current status": {"Certificate", guarded, ready(2), "Current", answer{"Suspended", "theirs"}},
		"and not about a stale one":                       {"Certificate", guarded, ready(1), "InProgress", answer{"Progressing", "The status is about an older generation"}},
		"the message is the controller's":                 {"Widget", plain, ready(2), "Current", answer{"Healthy", "all done"}},
		"a dialect's text stays text":                     {"Widget", plain, fields{"phase": hostile, "observedGeneration": int64(2)}, "Failed", answer{"Degraded", hostile}},
		"a new object is not ready":                       {"Widget", plain, fields{}, "InProgress", answer{"Progressing", "Waiting for the controller"}},
	} {
		apiVersion := map[string]string{"Certificate": "cert-manager.io/v1", "Widget": "example.com/v1"}[test.kind]
		object := fields{"apiVersion": apiVersion, "kind": test.kind, "metadata": fields{"generation": int64(2)}, "spec": fields{}, "status": test.status}
		at := slices.IndexFunc(spec.HealthCheckExprs, func(check kustomize.CustomHealthCheck) bool { return check.Kind == test.kind })
		if got := flux(t, spec.HealthCheckExprs[at].HealthCheckExpressions)(object); got != test.flux {
			t.Errorf("%s: Flux says %s", name, got)
		}
		if got := argoCDItself(s, test.patch, object); got != test.argo {
			t.Errorf("%s: Argo CD says %+v", name, got)
		}
	}
}
