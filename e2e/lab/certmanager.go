package lab

import (
	"context"
	"sync"
	"time"

	apiutil "github.com/cert-manager/cert-manager/pkg/api/util"
	cmapi "github.com/cert-manager/cert-manager/pkg/apis/certmanager/v1"
	cmmeta "github.com/cert-manager/cert-manager/pkg/apis/meta/v1"
	cmclient "github.com/cert-manager/cert-manager/pkg/client/clientset/versioned"
	"github.com/cert-manager/cert-manager/pkg/controller"
	"github.com/cert-manager/cert-manager/pkg/controller/certificaterequests/approver"
	"github.com/cert-manager/cert-manager/pkg/controller/certificaterequests/ca"
	"github.com/cert-manager/cert-manager/pkg/controller/certificaterequests/selfsigned"
	"github.com/cert-manager/cert-manager/pkg/controller/certificates/issuing"
	"github.com/cert-manager/cert-manager/pkg/controller/certificates/keymanager"
	"github.com/cert-manager/cert-manager/pkg/controller/certificates/readiness"
	"github.com/cert-manager/cert-manager/pkg/controller/certificates/requestmanager"
	"github.com/cert-manager/cert-manager/pkg/controller/certificates/revisionmanager"
	"github.com/cert-manager/cert-manager/pkg/controller/certificates/trigger"
	"github.com/cert-manager/cert-manager/pkg/controller/issuers"
	_ "github.com/cert-manager/cert-manager/pkg/issuer/ca"         // It registers its issuer.
	_ "github.com/cert-manager/cert-manager/pkg/issuer/selfsigned" // So does this.
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const certManagerAccount = `
{apiVersion: v1, kind: Namespace, metadata: {name: cert-manager}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: cert-manager, namespace: cert-manager}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: cert-manager}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects: [{kind: ServiceAccount, name: cert-manager, namespace: cert-manager}]
`

// CertManager is cert-manager's real controllers, in this process.
type CertManager struct {
	// Pause stops the controllers, as a slow or broken installation would.
	Pause func()

	t          T
	kubeconfig string
}

// CertManagerCRDs returns the CRDs as cert-manager ships them.
func CertManagerCRDs(t T) []string {
	t.Helper()
	return ModuleFiles(t, "github.com/cert-manager/cert-manager", "deploy/crds/*.yaml")
}

// StartCertManager installs the CRDs and runs the controllers.
func (c *Cluster) StartCertManager() *CertManager {
	c.T.Helper()
	c.Apply(CertManagerCRDs(c.T)...)
	return c.RunCertManager()
}

// RunCertManager runs the controllers on CRDs that are there.
func (c *Cluster) RunCertManager() *CertManager {
	c.T.Helper()
	c.Apply(certManagerAccount)
	m := &CertManager{t: c.T, kubeconfig: c.KubeconfigOf("cert-manager", "cert-manager")}
	m.Resume()
	return m
}

// Resume starts the controllers afresh.
func (m *CertManager) Resume() {
	m.t.Helper()
	options := controller.ContextOptions{Kubeconfig: m.kubeconfig}
	options.CertificateRequestMinimumBackoffDuration = time.Second
	options.CertificateRequestMaximumBackoffDuration = 5 * time.Second
	factory, err := controller.NewContextFactory(m.t.Context(), options)
	Must(m.t, err)
	var controllers []controller.Interface
	for _, name := range []string{
		issuers.ControllerName, trigger.ControllerName, keymanager.ControllerName, requestmanager.ControllerName, issuing.ControllerName,
		readiness.ControllerName, revisionmanager.ControllerName, approver.ControllerName, ca.CRControllerName, selfsigned.CRControllerName,
	} {
		built, err := controller.Known()[name](factory)
		Must(m.t, err)
		controllers = append(controllers, built)
	}
	shared, err := factory.Build()
	Must(m.t, err)
	m.Pause = Go(m.t, func(ctx context.Context) {
		// The constructors have said by now which informers they need.
		shared.SharedInformerFactory.Start(ctx.Done())
		shared.KubeSharedInformerFactory.Start(ctx.Done())
		var wg sync.WaitGroup
		for _, built := range controllers {
			wg.Go(func() { _ = built.Run(1, ctx) })
		}
		wg.Wait()
	})
}

// AwaitCertificate returns a Certificate once it is ready at a revision above the given one.
func (c *Cluster) AwaitCertificate(namespace, name string, above int) (certificate *cmapi.Certificate) {
	c.T.Helper()
	certificates := cmclient.NewForConfigOrDie(c.Config).CertmanagerV1().Certificates(namespace)
	Eventually(c.T, "cert-manager has issued "+name, func() (err error) {
		if certificate, err = certificates.Get(c.T.Context(), name, metav1.GetOptions{}); err != nil {
			return err
		}
		ready := apiutil.CertificateHasCondition(certificate, cmapi.CertificateCondition{Type: cmapi.CertificateConditionReady, Status: cmmeta.ConditionTrue})
		return Expect(ready && certificate.Status.Revision != nil && *certificate.Status.Revision > above, "its status is %+v", certificate.Status)
	})
	return certificate
}

// Renew does what `cmctl renew` does, and waits for the result.
func (c *Cluster) Renew(namespace, name string) {
	c.T.Helper()
	var revision int
	Eventually(c.T, "the renewal is requested", func() error {
		certificate := c.AwaitCertificate(namespace, name, 0)
		revision = *certificate.Status.Revision
		apiutil.SetCertificateCondition(certificate, certificate.Generation, cmapi.CertificateConditionIssuing, cmmeta.ConditionTrue, "ManuallyTriggered", "")
		_, err := cmclient.NewForConfigOrDie(c.Config).CertmanagerV1().Certificates(namespace).UpdateStatus(c.T.Context(), certificate, metav1.UpdateOptions{})
		return err
	})
	c.AwaitCertificate(namespace, name, revision)
}
