package e2e_test

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	certutil "k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/statute-dev/statute/e2e/lab"
	"github.com/statute-dev/statute/policies"
)

const certificates = "certificates.cert-manager.io"

// shop is a cluster on which Helm installs certificates.
type shop struct {
	*lab.Release
	t       *testing.T
	manager *lab.CertManager
}

// installCRDs installs or upgrades cert-manager's CRDs with Helm, as its own chart does.
func installCRDs(c *lab.Cluster, description string) {
	c.T.Helper()
	c.Write("crds/Chart.yaml", "apiVersion: v2\nname: crds\nversion: 1.0.0")
	c.Write("crds/templates/all.yaml", `{{ .Files.Get "all.yaml" }}`)
	all := strings.Join(lab.CertManagerCRDs(c.T), "\n---\n")
	c.Write("crds/all.yaml", strings.ReplaceAll(all, "Status of the Certificate.", description))
	c.Run("helm", "upgrade", "--install", "crds", "./crds", "--wait")
}

func (s shop) helm(namespace, name, host string) *lab.Process {
	return s.Start("", "helm", "upgrade", "--install", name, lab.Root(s.t, "examples", "shop"),
		"--namespace", namespace, "--set", "host="+host, "--wait", "--timeout=3m", "--debug")
}

// issuedFor returns the host in a release's Secret, or nothing.
func issuedFor(c *lab.Cluster, namespace, name string) string {
	secret, err := c.Kube.CoreV1().Secrets(namespace).Get(c.T.Context(), name+"-tls", metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return ""
	}
	lab.Must(c.T, err)
	chain, err := certutil.ParseCertsPEM(secret.Data["tls.crt"])
	lab.Must(c.T, err)
	return chain[0].DNSNames[0]
}

// returnsEarly shows that Helm succeeds while cert-manager is not even running.
func (s shop) returnsEarly(namespace, name, host string) {
	s.t.Helper()
	s.manager.Pause()
	exits(s.t, s.helm(namespace, name, host).Wait(), 0)
	if issuedFor(s.Cluster, namespace, name) == host {
		s.t.Fatalf("a certificate for %s exists", host)
	}
	s.manager.Resume()
	exits(s.t, s.Try("statute", "wait", "certificate/"+name, "-n", namespace), 0, "ready")
}

// startWaiting returns once Helm waits for a cert-manager that is paused.
func (s shop) startWaiting(namespace, name, host string) *lab.Process {
	s.t.Helper()
	s.manager.Pause()
	helm := s.helm(namespace, name, host)
	lab.Eventually(s.t, "Helm waits for the Certificate", func() error {
		if helm.Ended() {
			s.t.Fatalf("Helm did not wait:\n%s", helm.Stderr())
		}
		return lab.Expect(helmWaits.MatchString(helm.Stderr()), "%s", helm.Stderr())
	})
	return helm
}

var helmWaits = regexp.MustCompile(`waiting for resource.*kind=Certificate.*actualStatus=InProgress`)

func (s shop) waits(namespace, name, host string) {
	s.t.Helper()
	helm := s.startWaiting(namespace, name, host)
	s.manager.Resume()
	exits(s.t, helm.Wait(), 0)
	if got := issuedFor(s.Cluster, namespace, name); got != host {
		s.t.Fatalf("Helm returned while the certificate was for %q, not %s", got, host)
	}
}

func (s shop) grade(name string) lab.Result {
	s.t.Helper()
	certificate := lab.Certificate("default", name)
	lab.Must(s.t, unstructured.SetNestedField(certificate.Object, "web", "spec", "issuerRef", "name"))
	manifest, err := yaml.Marshal(certificate.Object)
	lab.Must(s.t, err)
	return conform(s.Cluster, string(manifest), "spec: {dnsNames: [b.example.com]}")
}

func TestTheRetrofitMakesHelmWaitForCertManager(t *testing.T) {
	t.Parallel()
	c := lab.Start(t)
	c.StartRoleAggregation()
	installCRDs(c, "The first version.")
	s := shop{t: t, manager: c.RunCertManager()}
	s.Release = c.NewRelease().Install("replicaCount: 1")
	schema := func() string { return c.Run("kubectl", "get", "crd", certificates, "-o", "jsonpath={.spec.versions}") }
	shipped := schema()

	t.Log("as shipped, Helm returns before the certificate exists, and conform says why")
	s.returnsEarly("default", "web", "one.example.com")
	s.returnsEarly("default", "web", "two.example.com")
	exits(t, s.grade("before"), 1, "conform/false-ready", "statute readiness")
	exits(t, c.Try("statute", "readiness"), 1, "statute retrofit", certificates)

	t.Log("with the retrofit it returns only after, on an install and on an upgrade")
	exits(t, c.Try("statute", "retrofit", certificates), 0, "retrofitted")
	s.waits("default", "new", "one.example.com")
	s.waits("default", "web", "three.example.com")
	exits(t, s.grade("after"), 0, "The controller conforms.")

	t.Log("Statute's own namespace is excluded from the checks, and not from the stamp")
	s.waits(lab.Namespace, "own", "one.example.com")
	c.Renew(lab.Namespace, "statute")

	t.Log("Helm upgrades the CRD, and the retrofit stays")
	installCRDs(c, "The second version.")
	contains(t, schema(), "The second version.")
	s.waits("default", "web", "four.example.com")

	t.Log("an outage during issuance holds nothing up, and a new server repairs the stamp")
	helm := s.startWaiting("default", "web", "five.example.com")
	s.KillPods()
	s.manager.Resume()
	// cert-manager's typed update drops status.observedGeneration, so Helm reads what it did without the retrofit.
	exits(t, helm.Wait(), 0)
	exits(t, c.Try("statute", "wait", "certificate/web"), 0, "ready")
	field := func(path string) string {
		return c.Run("kubectl", "get", "certificate/web", "-o", "jsonpath={"+path+"}")
	}
	lab.Eventually(t, "cert-manager has no more to write", func() error {
		types := field(".status.conditions[*].type")
		return lab.Expect(types == "Ready", "its conditions are %s", types)
	})
	exits(t, c.Try("statute", "scan", certificates), 1, "default/web: retrofit/unstamped")
	pod := s.AddPod()
	lab.Eventually(t, "the stamp is repaired", func() error {
		stamp, generation := field(".status.observedGeneration"), field(".metadata.generation")
		counted := pod.HasMetric(`statute_retrofit_repairs_total{resource="` + certificates + `"} 1`)
		return errors.Join(counted, lab.Expect(stamp == generation, "it is %q at generation %s", stamp, generation))
	})
	s.waits("default", "web", "six.example.com")
	if denied := s.Decisions(policies.Denied); denied != nil {
		t.Errorf("denied: %+v", denied)
	}

	t.Log("an uninstall is refused, and a rollback lets upgrades go on")
	exits(t, c.Try("helm", "uninstall", lab.ReleaseName, "-n", lab.Namespace), 1, certificates, "helm rollback statute 1")
	c.Run("helm", "rollback", lab.ReleaseName, "1", "-n", lab.Namespace)
	s.Upgrade("replicaCount: 1")

	t.Log("undo needs no server, and leaves the CRD as Helm has it")
	s.KillPods()
	s.Uninstall()
	exits(t, c.Try("statute", "retrofit", "issuers.cert-manager.io"), 1, "no Statute server has answered")
	exits(t, c.Try("statute", "retrofit", "--undo", "--all"), 0, certificates+": undone")
	if diff := cmp.Diff(strings.ReplaceAll(shipped, "The first version.", "The second version."), schema()); diff != "" {
		t.Errorf("the schema differs: %s", diff)
	}
	installCRDs(c, "The third version.")
	c.AwaitPlaceholder(lab.Certificate("default", "probe"), false)
	s.returnsEarly("default", "web", "seven.example.com")
}

func TestTheCommandSaysWhatTheServerLacks(t *testing.T) {
	t.Parallel()
	c := lab.Start(t)
	c.Apply(lab.CRD("example.com", "Widget", lab.ConditionsOnly))
	ca := c.ServingSecret("own")
	r := c.NewRelease()
	r.Upgrade("replicaCount: 1\ntls: {existingSecret: own}\nregistration: {mode: Static}")
	r.StartPods()
	render := func() {
		c.Pipe(c.Run("kubectl", "get", "configmap", lab.ReleaseName, "-n", lab.Namespace, "-o", "yaml"), "statute", "render", "--config", "-", "--apply", "--ca-file", ca)
	}
	render()
	r.AwaitReachable()

	t.Log("nothing aggregates the grant, so the command takes it back and prints the rules")
	exits(t, c.Try("statute", "retrofit", "widgets.example.com", "--timeout=2s"), 1, "rbac.repairGroups", `"widgets/status"`)
	if left := c.Run("kubectl", "get", "clusterroles,crds", "--show-labels"); strings.Contains(left, "statute.dev/re") {
		t.Errorf("a grant or a label is left:\n%s", left)
	}

	t.Log("in Static mode, the stamp needs its entry")
	c.StartRoleAggregation()
	exits(t, c.Try("statute", "retrofit", "widgets.example.com"), 1, "statute render --apply")
	render()
	exits(t, c.Try("statute", "retrofit", "widgets.example.com"), 0, "retrofitted")
}

func TestTheCommandNamesEachObjectThatItChangesOrPassesOver(t *testing.T) {
	t.Parallel()
	c := lab.Start(t)
	c.StartRoleAggregation()
	c.Apply(lab.CRD("example.com", "Widget", lab.ConditionsOnly))
	c.ServingSecret("own")
	c.NewRelease().Install("replicaCount: 1\ntls: {existingSecret: own}")
	controller := c.As("controller")
	failed, behind := controller.Add(object("Widget", "failed", "")), controller.Add(object("Widget", "behind", ""))
	lab.Must(t, controller.Report(failed, "{phase: Failed}"))
	lab.Must(t, controller.Report(behind, "{conditions: [{type: Ready, status: 'False', observedGeneration: 1}]}"))
	lab.Must(t, controller.Merge(behind, "spec: {size: 2}"))
	exits(t, c.Try("statute", "retrofit", "widgets.example.com", "--dry-run"), 0,
		"default/failed: Helm passes it today, and waits for it with the retrofit: status.phase is Failed",
		"default/behind: passed over, since its controller has yet to report",
		"--translate would show Helm work and failure")

	t.Log("a controller applies Statute's condition back, and that goes with the retrofit all the same")
	c.Run("statute", "retrofit", "widgets.example.com", "--translate")
	apply := func(status any) error {
		o := lab.Object("{apiVersion: example.com/v1, kind: Widget, metadata: {name: failed, namespace: default}}")
		o.Object["status"] = status
		return controller.Status().Apply(t.Context(), client.ApplyConfigurationFromUnstructured(o), client.FieldOwner("controller"), client.ForceOwnership)
	}
	conditions, _, _ := unstructured.NestedSlice(controller.Reload(failed).Object, "status", "conditions")
	lab.Must(t, lab.Expect(len(conditions) == 1, "the conditions are %v", conditions))
	lab.Must(t, apply(map[string]any{"phase": "Failed", "conditions": conditions}))
	c.Run("statute", "retrofit", "widgets.example.com", "--undo")
	if verdict := lab.Kstatus(controller.Reload(failed)); verdict.Status != "Current" {
		t.Errorf("after the undo, kstatus says %+v", verdict)
	}
}
