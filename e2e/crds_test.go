package e2e_test

import (
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statute-dev/statute/e2e/lab"
)

func TestCRDsAreFollowedAsTheyChange(t *testing.T) {
	c := start(t)
	r := c.NewRelease().Install("config: {policies: {all: {mode: Enforce, match: [{groups: [example.com]}], rules: {dependsOn: {}}}}}")
	pod, operator := r.Pods()[0], c.As("operator")

	t.Log("versions that differ in their observedGeneration fields are evaluated each by its own")
	exits(t, c.Start(lab.CRD("example.com", "Gadget", lab.Slotted, lab.Slotless), "kubectl", "create", "-f", "-").Wait(), 0,
		"Warning: schema/no-observed-generation: in v2", "statute lint --patch")
	awaitEnforced(c, "Gadget", true)
	lab.Must(t, pod.HasMetric(`statute_rule_inactive{reason="schema/no-observed-generation",resource="gadgets.example.com",rule="observed-generation",version="v2"} 1`))
	v1 := operator.Add(object("Gadget", "g", ""))
	lab.Must(t, denial(operator.Report(v1, "{observedGeneration: 2}"), "observed-generation/ahead"))
	lab.Must(t, operator.Report(v1, "{phase: a}"))
	contains(t, fmt.Sprint(operator.Warnings()), "observed-generation/missing")
	v2 := v1.DeepCopy()
	v2.SetAPIVersion("example.com/v2")
	lab.Must(t, operator.Report(v2, "{phase: b}"))
	if warnings := operator.Warnings(); warnings != nil {
		t.Errorf("a write to the version without an observedGeneration field got %q", warnings)
	}

	t.Log("once every version has an observedGeneration field, a missing generation is denied")
	c.Apply(lab.CRD("example.com", "Gadget", lab.Slotted, lab.Slotted))
	lab.Eventually(t, "v2 is evaluated", func() error {
		return denial(operator.Status().Patch(t.Context(), v2, lab.MergePatch("status: {phase: c}"), client.DryRunAll), "observed-generation/missing")
	})

	t.Log("cluster scope, and a label that lowers the mode")
	c.Apply(strings.Replace(lab.CRD("example.com", "Planet", lab.Slotted), "Namespaced", "Cluster", 1))
	awaitEnforced(c, "Planet", true)
	c.Run("kubectl", "label", "crd", "planets.example.com", "statute.dev/mode=warn")
	awaitEnforced(c, "Planet", false)
	c.Run("kubectl", "delete", "crd", "planets.example.com")
	lab.Eventually(t, "the deleted CRD is unregistered", func() error {
		return lab.Expect(!strings.Contains(c.Run("kubectl", "get", bothKinds, "-o", "json"), "planets"), "it is still there")
	})

	t.Log("without read access, depends-on says so and still denies a self-edge")
	lab.Must(t, pod.HasMetric(`statute_rule_inactive{reason="depends-on/no-access",resource="widgets.example.com",rule="depends-on",version=""} 1`))
	contains(t, pod.Stderr(), "rbac.readGroups")
	lab.Must(t, denial(operator.Create(t.Context(), object("Widget", "me", "dependsOn: [{name: me}]")), "depends-on/self"))

	t.Log("a status too large for CEL to compare is evaluated by the webhook")
	large := operator.Add(object("Widget", "large", ""))
	conditions := func(generation int) string {
		var all []string
		for i := range 2000 {
			all = append(all, fmt.Sprintf("{type: T%d, status: 'True', observedGeneration: %d}", i, generation))
		}
		return "{conditions: [" + strings.Join(all, ",") + "]}"
	}
	lab.Must(t, operator.Report(large, "%s", conditions(1)))
	lab.Must(t, denial(operator.Report(large, "%s", conditions(2)), "observed-generation/ahead"))

	t.Log("forty more shapes of status are each enforced, and none makes the entries coarse")
	var many []string
	for i := range 40 {
		many = append(many, lab.CRD("example.com", fmt.Sprintf("Odd%dx", i), strings.Replace(lab.Slotted, " conditions:", fmt.Sprintf(" own%dConditions:", i), 1)))
	}
	c.Apply(many...)
	for i := range many {
		o := operator.Add(object(fmt.Sprintf("Odd%dx", i), "o", ""))
		lab.Eventually(t, o.GetKind()+" is enforced", func() error {
			return denial(operator.Status().Patch(t.Context(), o, lab.MergePatch("status: {observedGeneration: 2}"), client.DryRunAll), "observed-generation/ahead")
		})
	}
	lab.Must(t, leader(t, r).HasMetric(`statute_registration_coarse_resources{phase="validating"} 0`))
}
