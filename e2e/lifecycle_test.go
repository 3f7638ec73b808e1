package e2e_test

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statute-dev/statute/e2e/lab"
	"github.com/statute-dev/statute/policies"
)

const bothKinds = "mutatingwebhookconfigurations,validatingwebhookconfigurations"

func TestFromInstallToUninstall(t *testing.T) {
	files := lab.NewSandbox(t)
	auditLog := filepath.Join(files.Dir, "audit.log")
	c := start(t, "--audit-log-path="+auditLog, "--audit-policy-file="+files.Write("policy.yaml",
		"apiVersion: audit.k8s.io/v1\nkind: Policy\nrules: [{level: Metadata, resources: [{group: example.com}]}]"))
	r := c.NewRelease().Install("{}")
	alice := c.As("alice")
	trigger := func(user *lab.User, name string) error {
		return user.Create(t.Context(), object("Widget", name, "reconcileAt: now"))
	}

	t.Log("nothing is judged until a label enrols the CRD")
	lab.Must(t, trigger(alice, "before"))
	c.Run("kubectl", "label", "crd", "widgets.example.com", "statute.dev/mode=enforce")
	awaitEnforced(c, "Widget", true)

	t.Log("a denial is in Statute's log, and in the API server's")
	lab.Must(t, denial(trigger(alice, "denied"), "spec-trigger/set"))
	contains(t, r.Log(), `"name":"denied","decision":"denied"`)
	lab.Eventually(t, "the audit log has the denial", func() error {
		for line := range strings.Lines(lab.Read(t, auditLog)) {
			if strings.Contains(line, `"name":"denied"`) && strings.Contains(line, `.statute.dev/decision":"denied"`) && strings.Contains(line, "spec-trigger/set") {
				return nil
			}
		}
		return errors.New("it has no such line")
	})

	t.Log("an upgrade changes the policy, and an exempt user can restore what others cannot create")
	const restorable = "config: {exempt: {users: ['system:serviceaccount:velero:*']}, defaults: {rules: {specTrigger: {fields: [spec.again]}}}}"
	r.Upgrade(restorable)
	r.Roll()
	lab.Eventually(t, "the new field is denied", func() error {
		return denial(alice.Create(t.Context(), object("Widget", "again", "again: true"), client.DryRunAll), "spec-trigger/set")
	})
	velero := c.As("system:serviceaccount:velero:velero")
	lab.Must(t, trigger(velero, "restored"))
	lab.Must(t, velero.Report(object("Widget", "restored", ""), "{observedGeneration: 7}"))
	if got := len(r.Decisions(policies.Exempt)); got != 2 || velero.Warnings() != nil {
		t.Errorf("the restore left %d exempt lines, want 2 and no warning", got)
	}

	t.Log("with the server down, a restore works and a violation stays out")
	r.KillPods()
	lab.Must(t, trigger(velero, "restored-in-outage"))
	if trigger(alice, "in-outage") == nil {
		t.Error("a violation was stored")
	}

	t.Log("the emergency stop needs no server")
	r.Upgrade("registration: {mode: Disabled}")
	awaitEnforced(c, "Widget", false)
	r.Upgrade(restorable)
	r.AddPod()
	awaitEnforced(c, "Widget", true)

	t.Log("deleting the configurations stops it too, and Statute does not bring them back")
	c.Run("kubectl", "delete", bothKinds, lab.ReleaseName)
	awaitEnforced(c, "Widget", false)
	lab.Eventually(t, "the server says so", func() error {
		return lab.Expect(strings.Contains(r.Pods()[0].Stderr(), "Statute never creates it"), "it has not")
	})
	r.Upgrade(restorable)
	awaitEnforced(c, "Widget", true)

	t.Log("an uninstall leaves no webhook, although the server outlives it")
	c.Run("helm", "uninstall", lab.ReleaseName, "--namespace", lab.Namespace)
	awaitEnforced(c, "Widget", false)
	r.Pods()[0].Terminate()
	if left := c.Run("kubectl", "get", bothKinds, "-o", "name"); left != "" {
		t.Errorf("left behind: %s", left)
	}
}

func TestStaticRegistrationWithAnExistingSecret(t *testing.T) {
	t.Parallel()
	c := lab.Start(t)
	c.Apply(lab.CRD("example.com", "Widget", lab.Slotted))
	r := c.NewRelease()
	exits(t, r.Helm("{}"), 1, "cert-manager is not installed", "tls.existingSecret")

	ca := c.ServingSecret("own")
	r.Upgrade(enforceAll + "\ntls: {existingSecret: own}\nregistration: {mode: Static}\nscan: {enabled: true}\nextraArgs: [--self-check-interval=1s]")
	r.StartPods()
	pod := r.Pods()[0]
	lab.Eventually(t, "the self-check misses the entries", func() error { return pod.HasMetric(`statute_webhook_reachable{phase="validating"} 0`) })
	contains(t, pod.Stderr(), "the API server cannot reach the webhook")

	register := func(caFile string) {
		rendered := c.Pipe(c.Run("kubectl", "get", "configmap", lab.ReleaseName, "-n", lab.Namespace, "-o", "yaml"),
			"statute", "render", "--config", "-", "-n", lab.Namespace, "--service-port", r.Port(), "--ca-file", caFile)
		c.Pipe(rendered, "kubectl", "apply", "--server-side", "--field-manager=statute", "-f", "-")
	}
	register(c.Write("wrong.crt", string(c.Config.CAData)))
	lab.Eventually(t, "the wrong CA is noticed", func() error { return pod.HasMetric(`statute_ca_verifies{phase="mutating"} 0`) })
	contains(t, pod.Stderr(), "the registered CA does not verify the served certificate")
	register(ca)
	awaitEnforced(c, "Widget", true)

	may := func(args ...string) bool {
		return c.Try("kubectl", append([]string{"auth", "can-i", "--as=system:serviceaccount:statute-system:statute"}, args...)...).Status == 0
	}
	rights := func() []bool {
		return []bool{
			may("patch", "mutatingwebhookconfigurations/statute"), may("patch", "mutatingwebhookconfigurations/other"),
			may("create", "mutatingwebhookconfigurations"), may("get", "secrets", "-n", lab.Namespace), may("list", "widgets"),
		}
	}
	if diff := cmp.Diff([]bool{false, false, false, false, false}, rights()); diff != "" {
		t.Errorf("rights in Static mode: %s", diff)
	}

	t.Log("both pod templates meet the restricted profile")
	c.Run("kubectl", "label", "namespace", lab.Namespace, "pod-security.kubernetes.io/enforce=restricted")
	for _, name := range []string{"statute", "statute-scan"} {
		d, err := c.Kube.AppsV1().Deployments(lab.Namespace).Get(t.Context(), name, metav1.GetOptions{})
		lab.Must(t, err)
		lab.Must(t, c.Admin.Create(t.Context(), &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: lab.Namespace, Name: name}, Spec: d.Spec.Template.Spec}, client.DryRunAll))
	}

	r.Upgrade("tls: {existingSecret: own}\nrbac: {readGroups: [example.com]}")
	lab.Eventually(t, "Managed mode has its rights", func() error {
		return lab.Expect(cmp.Equal([]bool{true, false, false, false, true}, rights()), "they are %v", rights())
	})
}
