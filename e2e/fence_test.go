package e2e_test

import (
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statute-dev/statute/e2e/lab"
)

func TestTheFenceLimitsWhatStatuteMayRegister(t *testing.T) {
	t.Parallel()
	c := lab.Start(t)
	c.ServingSecret("own")
	r := c.NewRelease()
	r.Upgrade("tls: {existingSecret: own}\nconfig: {policies: {flux: {preset: flux}}}")
	statute := c.As("system:serviceaccount:statute-system:statute")
	const (
		own        = "service: {namespace: statute-system, name: statute}"
		mutating   = "MutatingWebhookConfiguration"
		validating = "ValidatingWebhookConfiguration"
	)
	register := func(kind, target, operation, group, resource string) error {
		return statute.Patch(t.Context(), lab.Object("{apiVersion: admissionregistration.k8s.io/v1, kind: %s, metadata: {name: statute}}", kind),
			lab.MergePatch(`webhooks: [{name: a.statute.dev, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {%s},
  rules: [{operations: [%q], apiGroups: [%q], apiVersions: [v1], resources: [%q]}]}]`, target, operation, group, resource), client.DryRunAll)
	}
	refusal := func(err error, reason string) error {
		return lab.Expect(apierrors.IsForbidden(err) && strings.Contains(err.Error(), reason), "want a refusal for %q, got: %v", reason, err)
	}
	lab.Eventually(t, "the fence is up", func() error { return refusal(register(mutating, own, "CREATE", "", "pods"), "custom resources") })

	for name, err := range map[string]error{
		"a custom resource":                        register(mutating, own, "UPDATE", "example.com", "widgets/status"),
		"one in a group of Kubernetes' own domain": register(mutating, own, "UPDATE", "gateway.networking.k8s.io", "gateways"),
		"CRDs":                  register(mutating, own, "UPDATE", "apiextensions.k8s.io", "customresourcedefinitions"),
		"a preset's child":      register(validating, own, "UPDATE", "apps", "deployments/status"),
		"no edit of that child": refusal(register(mutating, own, "UPDATE", "apps", "deployments"), "custom resources"),
		"no Secrets":            refusal(register(validating, own, "UPDATE", "", "secrets"), "custom resources"),
		"no wildcard":           refusal(register(validating, own, "UPDATE", "*", "*"), "custom resources"),
		"no deletion":           refusal(register(validating, own, "DELETE", "example.com", "widgets"), "CREATE and UPDATE"),
		"no other Service":      refusal(register(validating, "service: {namespace: default, name: statute}", "UPDATE", "example.com", "widgets"), "its own Service"),
		"no URL":                refusal(register(validating, "url: https://127.0.0.1:1/", "UPDATE", "example.com", "widgets"), "its own Service"),
	} {
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}

	t.Log("no built-in group is taken for a custom one")
	served, err := c.Kube.ServerGroups()
	lab.Must(t, err)
	groups := map[string]bool{}
	for _, group := range served.Groups {
		groups[group.Name] = true
	}
	for kind := range scheme.Scheme.AllKnownTypes() {
		groups[kind.Group] = true
	}
	for group := range groups {
		if err := refusal(register(mutating, own, "CREATE", group, "*"), "custom resources"); err != nil {
			t.Errorf("%q: %v", group, err)
		}
	}
}
