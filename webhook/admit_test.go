package webhook

import (
	"bytes"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/internal/ruletest/writes"
	"github.com/statute-dev/statute/webhook/decisionlog"
	"github.com/statute-dev/statute/webhook/metrics"
	"github.com/statute-dev/statute/webhook/registration"
	"github.com/statute-dev/statute/webhook/review"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func freeAddress(t *testing.T) *net.TCPAddr {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	must(t, listener.Close())
	return listener.Addr().(*net.TCPAddr)
}

func TestEachPathAnswersForItsPhase(t *testing.T) {
	s := &server{metrics: metrics.New(), budget: review.NewBudget(), decisions: decisionlog.New(io.Discard, ""), registered: []*registration.Live{{}, {}}}
	c := ruletest.Case{New: "metadata: {annotations: {reconcileAt: now}}, spec: {reconcileAt: now}"}
	call := func(path string) (int, *admissionv1.AdmissionResponse) {
		body := bytes.NewReader(writes.Review(c.Change(t, ruletest.Main)))
		response := httptest.NewRecorder()
		s.hooks().ServeHTTP(response, httptest.NewRequestWithContext(t.Context(), http.MethodPost, path, body))
		var answer admissionv1.AdmissionReview
		if response.Code == http.StatusOK {
			must(t, json.Unmarshal(response.Body.Bytes(), &answer))
		}
		return response.Code, answer.Response
	}

	if code, answer := call("/validate"); code != http.StatusServiceUnavailable {
		t.Errorf("a server that cannot evaluate yet gave %d, %+v", code, answer)
	}
	s.snapshot.Store(c.Snapshot(t))
	if _, answer := call("/validate"); answer.Allowed || answer.UID != "1" || answer.Result.Code != http.StatusForbidden {
		t.Errorf("a violation gave %+v", answer)
	}
	const patch = `[{"op":"add","path":"/metadata/annotations/reconcile.fluxcd.io~1requestedAt","value":"now"}]`
	if _, answer := call("/mutate"); !answer.Allowed || string(answer.Patch) != patch {
		t.Errorf("an alias gave %+v", answer)
	}
}
