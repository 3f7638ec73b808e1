package webhook

import (
	"bytes"
	"crypto/tls"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	certutil "k8s.io/client-go/util/cert"
	crwebhook "sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/statute-dev/statute/internal/apitest"
	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/internal/ruletest/writes"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/webhook/decisionlog"
	"github.com/statute-dev/statute/webhook/metrics"
	"github.com/statute-dev/statute/webhook/registration"
	"github.com/statute-dev/statute/webhook/review"
)

// stockServer mounts handlers on controller-runtime's own server, and returns a function that calls one.
func stockServer(t *testing.T, handlers map[string]admission.Handler) func(path string, body []byte) (*admissionv1.AdmissionResponse, error) {
	t.Helper()
	cert, key, err := certutil.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	must(t, err)
	pair, err := tls.X509KeyPair(cert, key)
	must(t, err)
	roots, err := certutil.NewPoolFromBytes(cert)
	must(t, err)
	address := freeAddress(t)
	stock := crwebhook.NewServer(crwebhook.Options{Host: "127.0.0.1", Port: address.Port, TLSOpts: []func(*tls.Config){func(c *tls.Config) {
		c.GetCertificate = func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return &pair, nil }
	}}})
	for path, handler := range handlers {
		stock.Register(path, review.Webhook(handler))
	}
	go func() { _ = stock.Start(t.Context()) }()
	apitest.Await(t, "the server to listen", func() bool { return stock.StartedChecker()(nil) == nil })
	caller := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
	return func(path string, body []byte) (*admissionv1.AdmissionResponse, error) {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "https://"+address.String()+path, bytes.NewReader(body))
		must(t, err)
		request.Header.Set("Content-Type", "application/json")
		response, err := caller.Do(request)
		if err != nil {
			return nil, err
		}
		defer func() { _ = response.Body.Close() }()
		var answer admissionv1.AdmissionReview
		err = json.NewDecoder(response.Body).Decode(&answer)
		return answer.Response, err
	}
}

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

func TestTheHandlersWorkOnControllerRuntimesServer(t *testing.T) {
	s := &server{metrics: metrics.New(), decisions: decisionlog.New(io.Discard, ""), registered: []*registration.Live{{}, {}}}
	call := stockServer(t, map[string]admission.Handler{
		"/validate": s.judge(policies.Validating, inPhase(policies.Validating), ""),
		"/mutate":   s.judge(policies.Mutating, inPhase(policies.Mutating), ""),
		"/panic":    review.Handler(func(review.Request) admission.Response { panic("a bug") }),
	})
	c := ruletest.Case{New: "metadata: {annotations: {reconcileAt: now}}, spec: {reconcileAt: now}"}
	body := writes.Review(c.Change(t, ruletest.Main))

	if answer, err := call("/validate", body); err != nil || !answer.Allowed {
		t.Errorf("a server that cannot judge yet gave %+v, %v", answer, err)
	}
	s.snapshot.Store(c.Snapshot(t))
	if answer, err := call("/validate", body); err != nil || answer.Allowed || answer.UID != "1" || answer.Result.Code != http.StatusForbidden {
		t.Errorf("a violation gave %+v, %v", answer, err)
	}
	const patch = `[{"op":"add","path":"/metadata/annotations/reconcile.fluxcd.io~1requestedAt","value":"now"}]`
	if answer, err := call("/mutate", body); err != nil || !answer.Allowed || string(answer.Patch) != patch {
		t.Errorf("an alias gave %+v, %v", answer, err)
	}
	if answer, err := call("/panic", body); err == nil {
		t.Errorf("a panic gave %+v, and not a failed call", answer)
	}
}
