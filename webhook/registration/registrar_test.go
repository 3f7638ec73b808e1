package registration

import (
	"encoding/json"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/webhook/metrics"
	"github.com/statute-dev/statute/webhook/pipeline"
)

// No real API server is known to refuse a generated match condition, so this one is told to.
func TestAnEntryThatTheAPIServerRefusesStopsNoOther(t *testing.T) {
	stored := make(chan Configuration, 1)
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var c Configuration
		_ = json.NewDecoder(r.Body).Decode(&c)
		c.APIVersion, c.Kind = "admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration"
		w.Header().Set("Content-Type", "application/json")
		if slices.ContainsFunc(c.Webhooks, func(e Webhook) bool {
			return e.MatchConditions != nil && strings.Contains(e.MatchConditions[0].Expression, "poison")
		}) {
			w.WriteHeader(http.StatusUnprocessableEntity)
			return
		}
		if !r.URL.Query().Has("dryRun") {
			stored <- c
		}
		_ = json.NewEncoder(w).Encode(c)
	}))
	defer server.Close()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "ca.crt"), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	api, err := dynamic.NewForConfigAndClient(&rest.Config{Host: server.URL, QPS: -1}, server.Client())
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := config.Parse([]byte(`policies:
  bad: {mode: Enforce, match: [{groups: [a.org]}], rules: {childIdentity: {labels: [poison], children: [{groups: [""], resources: [secrets]}]}}}
  good: {mode: Enforce, match: [{groups: [b.org]}], rules: {childIdentity: {children: [{groups: [""], resources: [configmaps]}]}}}`))
	if err != nil {
		t.Fatal(err)
	}
	r := &Registrar{
		Builder: Builder{Phase: policies.Validating, Endpoint: Endpoint{Name: "statute", URL: server.URL}},
		Live:    &Live{Client: api, Phase: policies.Validating, Name: "statute"}, CertDir: dir, Metrics: metrics.New(),
	}
	r.Live.state.Store(&Stored{UID: "1"})
	for snapshot, attempt := pipeline.New(parsed, nil, nil), 0; attempt < 2; attempt++ {
		if err := r.sync(t.Context(), logr.Discard(), snapshot); err != nil {
			t.Fatal(err)
		}
	}
	if len(stored) == 0 {
		t.Fatal("nothing was registered")
	}
	var got []string
	for _, e := range (<-stored).Webhooks {
		got = append(got, strings.Split(e.Name, "-")[0]+" "+e.Rules[0].Resources[0])
	}
	if !slices.Contains(got, "deny configmaps") || !slices.Contains(got, "coarse secrets") || slices.Contains(got, "deny secrets") {
		t.Errorf("got %q", got)
	}
}
