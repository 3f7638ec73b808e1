package e2e_test

import (
	"regexp"
	"testing"

	"github.com/statute-dev/statute/e2e/lab"
	"github.com/statute-dev/statute/policies"
)

func TestCertManagerIsNeverDenied(t *testing.T) {
	c := start(t)
	r := c.NewRelease().Install("config: {policies: {cert-manager: {preset: cert-manager, mode: Enforce}}}")
	alice := c.As("alice")
	alice.Add(lab.Object("{apiVersion: cert-manager.io/v1, kind: Issuer, metadata: {namespace: default, name: own}, spec: {selfSigned: {}}}"))
	issueAndRenew := func(name string) {
		certificate := alice.Add(lab.Object(`{apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {namespace: default, name: %s},
  spec: {secretName: %[1]s, dnsNames: [a.example.com], privateKey: {algorithm: ECDSA}, issuerRef: {name: own}}}`, name))
		c.AwaitCertificate("default", name, 0)
		lab.Must(t, alice.Merge(certificate, "spec: {dnsNames: [b.example.com]}"))
		c.AwaitCertificate("default", name, 1)
		c.Renew("default", name)
		c.Renew(lab.Namespace, "statute")
	}
	issueAndRenew("while-up")
	if denied := r.Decisions(policies.Denied); denied != nil {
		t.Errorf("denied: %+v", denied)
	}

	t.Log("the preset is active, so the quiet above means something")
	request := lab.Object("{apiVersion: cert-manager.io/v1, kind: CertificateRequest, metadata: {namespace: default, name: while-up-3}}")
	lab.Must(t, denial(alice.Merge(request, "metadata: {annotations: {cert-manager.io/certificate-name: other}}"), "child-identity/changed"))

	r.KillPods()
	issueAndRenew("while-down")
	rejected, err := c.Kube.RESTClient().Get().AbsPath("/metrics").DoRaw(t.Context())
	lab.Must(t, err)
	if failedClosed.Match(rejected) {
		t.Errorf("a write was refused because Statute was down: %s", failedClosed.Find(rejected))
	}
}

var failedClosed = regexp.MustCompile(`apiserver_admission_webhook_rejection_count\{.*calling_webhook_error.*`)
