package e2e_test

import (
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statute-dev/statute/e2e/lab"
)

func TestBuiltinPoliciesNeedNoServer(t *testing.T) {
	t.Parallel()
	c, auditLog := lab.StartAudited(t)
	c.Apply(lab.CRD("example.com", "Widget", lab.Slotted))
	apply := func(mode string) string {
		config := c.Write("config.yaml", "policies: {all: {mode: "+mode+", match: [{groups: [example.com]}]}}")
		return c.Pipe(c.Run("statute", "render", "--builtin", "--config", config), "kubectl", "apply", "-f", "-", "--prune", "-l", "statute.dev/builtin=statute",
			"--prune-allowlist=admissionregistration.k8s.io/v1/ValidatingAdmissionPolicy",
			"--prune-allowlist=admissionregistration.k8s.io/v1/ValidatingAdmissionPolicyBinding")
	}
	apply("Enforce")
	awaitEnforced(c, "Widget", true)
	operator := c.As("operator")
	widget := operator.Add(object("Widget", "cart", ""))
	lab.Eventually(t, "a Ready without a generation is denied", func() error {
		return denial(operator.Status().Patch(t.Context(), widget.DeepCopy(), lab.MergePatch("status: {conditions: [{type: Ready, status: 'True'}]}"), client.DryRunAll),
			"observed-generation/missing")
	})
	lab.Must(t, denial(operator.Report(widget, "{observedGeneration: 2}"), "observed-generation/ahead"))
	lab.Must(t, operator.Report(widget, "{conditions: [{type: Ready, status: 'False'}]}"))

	t.Log("a write in an excluded namespace is not evaluated")
	system := object("Widget", "system", "")
	system.SetNamespace("kube-system")
	lab.Must(t, operator.Report(operator.Add(system), "{observedGeneration: 2}"))

	t.Log("report reads the findings from the audit log")
	lab.Eventually(t, "the denial is reported", func() error {
		report := strings.Join(strings.Fields(c.Try("statute", "report", auditLog).Text()), " ")
		return lab.Expect(strings.Contains(report, "widgets.example.com observed-generation/ahead operator - 1"), "%s", report)
	})

	t.Log("a lower mode prunes the policies that deny")
	contains(t, apply("Warn"), "pruned")
	awaitEnforced(c, "Widget", false)
	contains(t, fmt.Sprint(c.Admin.Warnings()), "spec-trigger/set", "would be denied")
}
