package e2e_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statute-dev/statute/e2e/lab"
)

// renderStatic runs `statute render` on the installed config, as the chart's notes say.
func renderStatic(r *lab.Release, flags ...string) string {
	r.T.Helper()
	installed := r.Run("kubectl", "get", "configmap", lab.ReleaseName, "-n", lab.Namespace, "-o", "yaml")
	return r.Pipe(installed, "statute", append([]string{"render", "--config", "-"}, flags...)...)
}

// injectCA does what cert-manager's injector does: it applies each entry's name and caBundle, as a manager of its own.
func injectCA(r *lab.Release) {
	r.T.Helper()
	ca := r.Run("kubectl", "get", "secret", "statute-tls", "-n", lab.Namespace, "-o", `jsonpath={.data.ca\.crt}`)
	for _, kind := range []string{"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"} {
		var entries []string
		for name := range strings.FieldsSeq(r.Run("kubectl", "get", kind, lab.ReleaseName, "-o", "jsonpath={.webhooks[*].name}")) {
			entries = append(entries, fmt.Sprintf("{name: %s, clientConfig: {caBundle: %s}}", name, ca))
		}
		injected := lab.Object("{apiVersion: admissionregistration.k8s.io/v1, kind: %s, metadata: {name: %s}, webhooks: [%s]}",
			kind, lab.ReleaseName, strings.Join(entries, ", "))
		lab.Must(r.T, r.Admin.Apply(r.T.Context(), client.ApplyConfigurationFromUnstructured(injected), client.FieldOwner("cainjector"), client.ForceOwnership))
	}
}

func TestStaticRegistrationBesideAnInjector(t *testing.T) {
	c := start(t)
	c.Apply(lab.CRD("example.com", "Gadget", lab.Slotted))
	r := c.NewRelease()
	r.Upgrade("registration: {mode: Static}\nreplicaCount: 1")
	r.StartPods()
	label := func(crd, change string) { c.Run("kubectl", "label", "--overwrite", "crd", crd+".example.com", change) }

	for way, register := range map[string]func(){
		"render --apply": func() { renderStatic(r, "--apply") },
		"kubectl apply": func() {
			c.Pipe(renderStatic(r), "kubectl", "apply", "--server-side", "--force-conflicts", "--field-manager=statute", "-f", "-")
		},
	} {
		t.Log("by", way)
		label("widgets", "statute.dev/mode=enforce")
		register()
		injectCA(r)
		awaitEnforced(c, "Widget", true)

		t.Log("the same again keeps the CA")
		register()
		bundles := c.Run("kubectl", "get", bothKinds, lab.ReleaseName, "-o", `jsonpath={range .items[*].webhooks[*]}[{.clientConfig.caBundle}]{end}`)
		if bundles == "" || strings.Contains(bundles, "[]") {
			t.Errorf("an entry lost its CA: %.200s", bundles)
		}

		t.Log("entries can go and come, although the injector owns a part of them")
		label("widgets", "statute.dev/mode-")
		register()
		injectCA(r)
		if registered := c.Run("kubectl", "get", bothKinds, "-o", "json"); strings.Contains(registered, "widgets") {
			t.Errorf("widgets are still registered:\n%s", registered)
		}
		label("gadgets", "statute.dev/mode=enforce")
		register()
		injectCA(r)
		awaitEnforced(c, "Gadget", true)
		label("gadgets", "statute.dev/mode-")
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

	register := func(caFile string) { renderStatic(r, "--apply", "--ca-file", caFile) }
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
