package main

import (
	"fmt"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statute-dev/statute/e2e/lab"
)

// values puts all four rules in Enforce for each CRD with the label.
const values = `replicaCount: 1
tls: {existingSecret: serving}
config: {policies: {all: {mode: Enforce, match: [{crdSelector: {matchLabels: {statute.dev/mode: enforce}}}],
  rules: {childIdentity: {children: [{groups: [""], resources: [configmaps]}]}}}}}`

func install(c *lab.Cluster) *lab.Release {
	c.ServingSecret("serving")
	return c.NewRelease().Install(values)
}

func enrolled(crd string) string {
	return strings.Replace(crd, "metadata: {", "metadata: {labels: {statute.dev/mode: enforce}, ", 1)
}

// policy is the observed-generation rule as one would write it for the built-in policy engine.
func policy(resource string) string {
	return `apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: generation}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [example.com], apiVersions: [v1], operations: [UPDATE], resources: [` + resource + `/status]}]
  variables:
    - {name: top, expression: "object.?status.?observedGeneration.orValue(0)"}
    - {name: conditions, expression: "object.?status.?conditions.orValue([])"}
  validations:
    - expression: >-
        variables.top >= 1 || variables.conditions.all(c,
        c.?observedGeneration.orValue(0) >= 1 || c in oldObject.?status.?conditions.orValue([]))
    - expression: >-
        variables.top <= object.metadata.generation &&
        variables.conditions.all(c, c.?observedGeneration.orValue(0) <= object.metadata.generation)
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: generation}
spec: {policyName: generation, validationActions: [Deny]}`
}

// target creates an object at generation 2, whose spec has about that many bytes, and returns its path.
func target(c *lab.Cluster, kind, name string, bytes int) string {
	var items []string
	for i := range bytes / 100 {
		items = append(items, fmt.Sprintf("{name: item%04d, value: %s}", i, strings.Repeat("x", 70)))
	}
	o := c.Admin.Add(lab.Object("{apiVersion: example.com/v1, kind: %s, metadata: {namespace: default, name: %s}, spec: {items: [%s]}}", kind, name, strings.Join(items, ",")))
	lab.Must(c.T, c.Admin.Merge(o, "spec: {size: 2}"))
	return "/apis/example.com/v1/namespaces/default/" + strings.ToLower(kind) + "s/" + name
}

func statusWrite(c *lab.Cluster, path string, body func(int) string) *arm {
	return &arm{cluster: c, path: path + "/status", body: body}
}

func conditions(generation int) string {
	condition := func(kind string) string {
		return fmt.Sprintf(`{"type":%q,"status":"True","reason":"Done","lastTransitionTime":"2026-01-01T00:00:00Z","observedGeneration":%d}`, kind, generation)
	}
	return "[" + condition("Ready") + "," + condition("Synced") + "]"
}

func conforming(i int) string {
	return fmt.Sprintf(`{"status":{"phase":"p%d","observedGeneration":2,"conditions":%s}}`, i, conditions(2))
}

// lagging is legal too, and is how Flux reports while it works.
func lagging(i int) string {
	return fmt.Sprintf(`{"status":{"phase":"p%d","observedGeneration":1,"conditions":%s}}`, i, conditions(2))
}

// warned reports a failure without a generation.
func warned(i int) string {
	return fmt.Sprintf(`{"status":{"conditions":[{"type":"Ready","status":"False","message":"try %d"}]}}`, i)
}

func edited(i int) string { return fmt.Sprintf(`{"metadata":{"annotations":{"reconcileAt":"%d"}}}`, i) }

func relabelled(i int) string { return fmt.Sprintf(`{"metadata":{"labels":{"other":"%d"}}}`, i) }

// refuses reports whether a status that is ahead is kept out of a kind's object.
func refuses(c *lab.Cluster, kind, name string) bool {
	o := lab.Object("{apiVersion: example.com/v1, kind: %s, metadata: {namespace: default, name: %s}}", kind, name)
	err := c.Admin.Status().Patch(c.T.Context(), o, lab.MergePatch("status: {observedGeneration: 99}"), client.DryRunAll)
	return err != nil && strings.Contains(err.Error(), "denied")
}

func awaitRefusal(c *lab.Cluster, kind, name string) {
	lab.Eventually(c.T, kind+" is enforced", func() error { return lab.Expect(refuses(c, kind, name), "it is not") })
}

func calls(r *lab.Release) int { return strings.Count(r.Log(), `"msg":"admission"`) }
