package doctor

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"net"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	certutil "k8s.io/client-go/util/cert"

	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/text"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/policies/filters"
	"github.com/statute-dev/statute/webhook/registration"
	"github.com/statute-dev/statute/webhook/selfcheck"
)

// settling covers webhooks that are just being registered.
const settling = 3 * time.Second

func (e *examination) probe(ctx context.Context, crds []config.Resource) {
	answer, err := e.awaitAnswer(ctx)
	switch {
	case err != nil:
		e.skip("whether a replica answers is not tested, since the dry run of a Lease has failed: " + err.Error())
		return
	case !isReached(answer):
		e.failUnreachable(e.distrust(ctx))
		return
	}
	e.Installed = true
	e.Passed = append(e.Passed, "a dry run through the API server reaches a replica")
	if !answer.Compared() {
		e.skip("the server is too old to say whether its webhooks and its config are current")
		return
	}
	if hasStaleEntries(answer) {
		e.failStaleWebhooks(e.uncovered(crds))
	} else {
		e.Passed = append(e.Passed, "the webhooks are those that the config and the CRDs call for")
	}
	switch isSame := !answer.HasStaleConfig(); {
	case e.configMap == "" && isSame:
		e.Config = e.Given.Config
		e.Passed = append(e.Passed, "the replica has the config of --config")
	case e.configMap == "":
		e.skip("the replica's config is not known, since no installed ConfigMap can be read")
	case isSame:
		e.Passed = append(e.Passed, "the replica has the config of the ConfigMap "+e.configMap)
	default:
		e.fail("install/stale-config",
			"the replica that answered has another config than the ConfigMap; see whether the rollout is stuck, or start one with `kubectl rollout restart`")
	}
}

func (e *examination) failUnreachable(distrust string) {
	const seen = "a dry run through the API server reached no replica"
	if distrust == "" {
		e.fail("install/unreachable", "%s; check the pods, the Service, and any firewall or network policy in front of them", seen)
		return
	}
	e.fail("install/unreachable", "%s, because the registered CA does not verify its certificate (%s); "+
		"check the certificate's Secret, or in Static mode run `statute render --apply --ca-file FILE`", seen, distrust)
}

func (e *examination) failStaleWebhooks(uncovered []string) {
	remedy := "let a rollout finish, or else read the leader's log"
	if e.isInMode("Static") {
		remedy = "run `statute render --apply` again, in the server's version"
	}
	if uncovered != nil {
		remedy = "no webhook covers " + text.Cut(strings.Join(uncovered, ", ")) + ", which the fence may have refused; " + remedy
	}
	e.fail("install/stale-entries", "the webhooks are not those that the config and the CRDs call for, so some writes may not be evaluated; %s", remedy)
}

func isReached(a selfcheck.Answer) bool {
	return a.Reached(policies.Mutating) && a.Reached(policies.Validating)
}

func hasStaleEntries(a selfcheck.Answer) bool {
	return slices.ContainsFunc(policies.Phases(), a.HasStaleWebhooks)
}

func (e *examination) awaitAnswer(ctx context.Context) (answer selfcheck.Answer, err error) {
	for deadline := time.Now().Add(settling); ; time.Sleep(settling / 10) {
		answer, err = e.send(ctx)
		if err != nil || isReached(answer) && !hasStaleEntries(answer) || !e.Installed || time.Now().After(deadline) {
			return answer, err
		}
	}
}

// send tries each namespace in which the caller may have the right. Any will do, but for those that no webhook reaches.
func (e *examination) send(ctx context.Context) (answer selfcheck.Answer, err error) {
	probe := selfcheck.Probe{Client: e.Client.REST, Name: e.Name, Digest: cmp.Or(e.settings.Digest, e.Given.Digest, "unknown")}
	for _, probe.Namespace = range []string{e.settings.Chart.Namespace, e.Namespace, metav1.NamespaceDefault} {
		if probe.Namespace == "" || slices.Contains(filters.SystemNamespaces(), probe.Namespace) {
			continue
		}
		if answer, err = probe.Send(ctx); !apierrors.IsForbidden(err) && !apierrors.IsNotFound(err) {
			break
		}
	}
	return answer, err
}

// distrust is empty unless the API server is sure to refuse the certificate.
func (e *examination) distrust(ctx context.Context) string {
	for _, state := range e.states {
		if len(state.Trust.CABundle) == 0 {
			return "the webhooks have no caBundle"
		}
		if cert := e.certificate(ctx, state); cert != nil {
			if err := state.Trust.Verify(cert); err != nil {
				return err.Error()
			}
		}
	}
	return ""
}

// certificate asks a registered URL. A Service cannot be reached from outside the cluster, so then it reads the Secret, if it may.
func (e *examination) certificate(ctx context.Context, state *registration.Stored) *tls.Certificate {
	var chain []*x509.Certificate
	if state.Address != "" {
		// Nothing is sent, and the caller does the verifying.
		dialer := tls.Dialer{NetDialer: &net.Dialer{Timeout: time.Second}, Config: &tls.Config{InsecureSkipVerify: true}}
		if connection, err := dialer.DialContext(ctx, "tcp", state.Address); err == nil {
			chain = connection.(*tls.Conn).ConnectionState().PeerCertificates
			_ = connection.Close()
		}
	} else if e.configMap != "" {
		secrets := e.Client.Objects.Resource(corev1.SchemeGroupVersion.WithResource("secrets")).Namespace(e.settings.Chart.Namespace)
		if secret, err := secrets.Get(ctx, cmp.Or(e.settings.Chart.TLS.ExistingSecret, e.Name+"-tls"), metav1.GetOptions{}); err == nil {
			data, _ := base64.StdEncoding.DecodeString(jsonmap.Text(secret.Object, "data", corev1.TLSCertKey))
			chain, _ = certutil.ParseCertsPEM(data)
		}
	}
	if len(chain) == 0 {
		return nil
	}
	cert := &tls.Certificate{Leaf: chain[0]}
	for _, link := range chain {
		cert.Certificate = append(cert.Certificate, link.Raw)
	}
	return cert
}
