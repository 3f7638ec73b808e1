package e2e_test

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"syscall"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	certutil "k8s.io/client-go/util/cert"

	"github.com/statute-dev/statute/e2e/lab"
)

func TestNoWriteIsLostInRolloutsRotationsAndOutages(t *testing.T) {
	c := start(t)
	r := c.NewRelease().Install(enforceAll)
	awaitEnforced(c, "Widget", true)
	f := startTraffic(t, r)

	f.through("a rolling restart onto another config", everything, func() {
		r.Upgrade("config: {policies: {all: {mode: Enforce, match: [{groups: [example.com]}], rules: {specTrigger: {fields: [spec.again]}, statusChurn: {}}}}}")
		r.Roll()
		leader(t, r)
	})
	f.through("a leaf renewal", everything, func() {
		c.Renew(lab.Namespace, "statute")
		awaitServed(t, r)
	})
	f.through("a CA renewal", everything, func() {
		c.Renew(lab.Namespace, "statute-ca")
		c.Renew(lab.Namespace, "statute")
		awaitServed(t, r)
	})
	f.through("a CA renewal with a new key", everything, func() {
		c.Run("kubectl", "patch", "certificate", "statute-ca", "-n", lab.Namespace, "--type=merge", "-p", `{"spec":{"privateKey":{"rotationPolicy":"Always"}}}`)
		c.Renew(lab.Namespace, "statute-ca")
		c.Renew(lab.Namespace, "statute")
		awaitServed(t, r)
	})
	f.through("the leader's death", conformingWritesPass, func() {
		leader(t, r).Kill()
		c.Apply(lab.CRD("example.com", "Gadget", lab.Slotted))
		awaitEnforced(c, "Gadget", true)
		r.AddPod()
	})
	f.through("an API server restart", nothing, c.RestartAPIServer)
	f.through("the time after it", conformingWritesPass, func() {
		c.Apply(lab.CRD("example.com", "Gizmo", lab.Slotted))
		awaitEnforced(c, "Gizmo", true)
		if len(r.Pods()) != 2 {
			t.Error("a replica did not survive the restart")
		}
	})
	// The API server keeps its connection to one of the two, so each hangs in turn.
	for _, p := range r.Pods() {
		f.through("the hang of "+p.Ports["webhook"], conformingWritesPass, func() { p.Signal(syscall.SIGSTOP) })
		p.Signal(syscall.SIGCONT)
	}
	f.through("all replicas down", conformingWritesPass, r.KillPods)
	f.through("the recovery", conformingWritesPass, func() { r.AddPod(); r.AwaitReachable() })
	f.through("the end", everything, func() {})
	f.finish()
}

func leader(t *testing.T, r *lab.Release) (found *lab.Pod) {
	t.Helper()
	lab.Eventually(t, "a replica leads", func() error {
		for _, found = range r.Pods() {
			if found.HasMetric("statute_leader 1") == nil {
				return nil
			}
		}
		return errors.New("none does")
	})
	return found
}

// awaitServed waits until each replica serves the Secret's certificate.
func awaitServed(t *testing.T, r *lab.Release) {
	t.Helper()
	secret, err := r.Kube.CoreV1().Secrets(lab.Namespace).Get(t.Context(), "statute-tls", metav1.GetOptions{})
	lab.Must(t, err)
	chain, err := certutil.ParseCertsPEM(secret.Data["tls.crt"])
	lab.Must(t, err)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(secret.Data["ca.crt"])
	dialer := tls.Dialer{Config: &tls.Config{RootCAs: roots, ServerName: "statute.statute-system.svc"}}
	for _, p := range r.Pods() {
		lab.Eventually(t, "the new certificate is served", func() error {
			conn, err := dialer.DialContext(t.Context(), "tcp", p.Ports["webhook"])
			if err != nil {
				return err
			}
			return errors.Join(lab.Expect(conn.(*tls.Conn).ConnectionState().PeerCertificates[0].Equal(chain[0]), "the old one is"), conn.Close())
		})
	}
}
