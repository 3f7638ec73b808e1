package e2e_test

import (
	"crypto"
	"crypto/tls"
	"fmt"
	"net/http"
	"testing"

	certutil "k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"

	"github.com/statute-dev/statute/e2e/lab"
)

// clientCertificate returns one that is its own CA.
func clientCertificate(t *testing.T) (certificate, key []byte) {
	t.Helper()
	key, err := keyutil.MakeEllipticPrivateKeyPEM()
	lab.Must(t, err)
	parsed, err := keyutil.ParsePrivateKeyPEM(key)
	lab.Must(t, err)
	signed, err := certutil.NewSelfSignedCACert(certutil.Config{CommonName: "kube-apiserver"}, parsed.(crypto.Signer))
	lab.Must(t, err)
	certificate, err = certutil.EncodeCertificates(signed)
	lab.Must(t, err)
	return certificate, key
}

func TestOnlyTheAPIServersCertificateIsAccepted(t *testing.T) {
	t.Parallel()
	files := lab.NewSandbox(t)
	certificate, key := clientCertificate(t)
	kubeconfig := files.Write("webhooks.yaml", fmt.Sprintf("apiVersion: v1\nkind: Config\nusers: [{name: '*', user: {client-certificate: %s, client-key: %s}}]",
		files.Write("client.crt", string(certificate)), files.Write("client.key", string(key))))
	c := lab.Start(t, "--admission-control-config-file="+files.Write("admission.yaml", fmt.Sprintf(`apiVersion: apiserver.config.k8s.io/v1
kind: AdmissionConfiguration
plugins:
  - {name: MutatingAdmissionWebhook, configuration: %[1]s}
  - {name: ValidatingAdmissionWebhook, configuration: %[1]s}`,
		"{apiVersion: apiserver.config.k8s.io/v1, kind: WebhookAdmissionConfiguration, kubeConfigFile: "+kubeconfig+"}")))
	c.Apply(lab.CRD("example.com", "Widget", lab.Slotted))
	roots, err := certutil.NewPool(c.ServingSecret("own"))
	lab.Must(t, err)
	r := c.NewRelease().Install(fmt.Sprintf("%s\nreplicaCount: 1\ntls: {existingSecret: own, clientCA: %q}", enforceAll, certificate))
	awaitEnforced(c, "Widget", true)

	call := func(pair ...tls.Certificate) error {
		transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots, ServerName: "statute.statute-system.svc", Certificates: pair}}
		defer transport.CloseIdleConnections()
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "https://"+r.Pods()[0].Ports["webhook"], nil)
		lab.Must(t, err)
		response, err := transport.RoundTrip(request)
		if err != nil {
			return err
		}
		return response.Body.Close()
	}
	known, err := tls.X509KeyPair(certificate, key)
	lab.Must(t, err)
	other, err := tls.X509KeyPair(clientCertificate(t))
	lab.Must(t, err)
	lab.Must(t, call(known))
	if call() == nil || call(other) == nil {
		t.Error("a caller without the API server's certificate was answered")
	}
}
