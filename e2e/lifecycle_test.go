package e2e_test

import (
	"errors"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statute-dev/statute/e2e/lab"
	"github.com/statute-dev/statute/policies"
)

const bothKinds = "mutatingwebhookconfigurations,validatingwebhookconfigurations"

func TestFromInstallToUninstall(t *testing.T) {
	t.Parallel()
	c, auditLog := lab.StartAudited(t)
	c.StartCertManager()
	c.Apply(lab.CRD("example.com", "Widget", lab.Slotted))
	r := c.NewRelease().Install("{}")
	alice := c.As("alice")
	trigger := func(user *lab.User, name string) error {
		return user.Create(t.Context(), object("Widget", name, "reconcileAt: now"))
	}

	t.Log("nothing is evaluated until a label enrols the CRD")
	lab.Must(t, trigger(alice, "before"))
	c.Run("kubectl", "label", "crd", "widgets.example.com", "statute.dev/mode=enforce")
	awaitEnforced(c, "Widget", true)

	t.Log("a denial is in Statute's log, and in the API server's")
	lab.Must(t, denial(trigger(alice, "denied"), "spec-trigger/set"))
	r.AwaitLog(`"name":"denied","decision":"denied"`)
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
	lab.Eventually(t, "both writes are logged", func() error {
		exempt := r.Decisions(policies.Exempt)
		return lab.Expect(len(exempt) == 2, "the log has %+v", exempt)
	})
	if warnings := velero.Warnings(); warnings != nil {
		t.Errorf("the restore got the warnings %q", warnings)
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
