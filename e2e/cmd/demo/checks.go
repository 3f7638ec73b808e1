package main

import (
	"strings"

	"github.com/statute-dev/statute/e2e/lab"
	"github.com/statute-dev/statute/policies"
)

const (
	setTrigger   = `kubectl patch widget cart --type=merge -p '{"spec":{"reconcileAt":"now"}}'`
	askLegacyWay = `kubectl annotate widget cart fluxcd.io/reconcileAt=1767225600`
)

func writeStatus(fields string) string {
	return `kubectl patch widget cart --subresource=status --type=merge -p '{"status":{` + fields + `}}'`
}

func (d *demo) showChecks() {
	d.Apply("{apiVersion: v1, kind: ConfigMap, metadata: {name: cart-config, labels: {example.com/child-id: config}}}")
	lab.Eventually(d.T, "Enforce takes effect", func() error {
		denial := d.Shell(setTrigger + " --dry-run=server").Wait().Text()
		edited := d.Shell(askLegacyWay + " --dry-run=server -o yaml").Wait().Text()
		works := strings.Contains(denial, "spec-trigger/set") && strings.Contains(edited, `requestedAt: "1767225600"`)
		return lab.Expect(works, "%s%s", denial, edited)
	})

	// The lines so far belong to the rollout.
	d.newLines()

	d.heading("A status that says \"done\" must say for which generation.")
	d.decides(writeStatus(`"conditions":[{"type":"Ready","status":"True","reason":"Done"}]`), policies.Denied, "observed-generation/missing")
	d.decides(writeStatus(`"observedGeneration":5`), policies.Denied, "observed-generation/ahead")

	d.heading("A conforming write never leaves the API server, so it has no log line.")
	d.succeeds(writeStatus(`"conditions":[{"type":"Ready","status":"True","observedGeneration":1}]`), "patched")

	d.heading("A failure report gets through without a generation. Denying it would leave Ready=True in place.")
	d.decides(writeStatus(`"conditions":[{"type":"Degraded","status":"True"}]`), policies.Warned, "patched")

	d.heading("A request under a legacy key is copied to the one that controllers read.")
	d.decides(askLegacyWay, policies.Edited, "annotated")
	d.succeeds(`kubectl get widget cart -o jsonpath='{.metadata.annotations}{"\n"}'`, `"reconcile.fluxcd.io/requestedAt":"1767225600"`)

	d.heading("A one-time request in spec is refused, with the command to use instead.")
	d.decides(setTrigger, policies.Denied, "spec-trigger/set")

	d.heading("The label by which a controller finds its child cannot be changed.")
	d.decides("kubectl label configmap cart-config --overwrite example.com/child-id=other", policies.Denied, "child-identity/changed")
}
