// Demo shows the four rules on a real API server. It fails unless each step does what it says.
package main

import (
	"flag"
	"fmt"
	"strings"

	"github.com/statute-dev/statute/e2e/lab"
)

const values = `config:
  policies:
    widgets:
      mode: Enforce
      match: [{crdSelector: {matchLabels: {statute.dev/mode: enforce}}}]
      rules:
        childIdentity:
          labels: [example.com/child-id]
          children: [{groups: [""], resources: [configmaps]}]
`

func main() {
	stay := flag.Bool("stay", false, "leave the cluster up until interrupted")
	flag.Parse()
	lab.Prepare()
	lab.Main(func(t lab.T) {
		fmt.Println("Starting etcd, kube-apiserver and cert-manager's controllers.")
		cluster := lab.Start(t)
		cluster.StartCertManager()
		cluster.Apply(lab.CRD("example.com", "Widget", lab.Slotted))
		fmt.Printf("Installing the chart with helm, and running its two replicas. The values:\n\n%s", values)
		d := &demo{Release: cluster.NewRelease().Install(values)}
		d.show()
		if !*stay {
			fmt.Println("\nEach step did what it says.")
			return
		}
		fmt.Printf("\nThe cluster is up until Ctrl-C, and its decisions follow. In another shell:\n\n  export KUBECONFIG=%s PATH=%s:%s:$PATH\n\n",
			cluster.Kubeconfig(), lab.Root(t, "bin"), lab.Root(t, ".tools", "bin"))
		d.follow()
	})
}

func (d *demo) show() {
	d.Apply(`apiVersion: example.com/v1
kind: Widget
metadata: {name: cart}
spec: {size: 1}`, `apiVersion: v1
kind: ConfigMap
metadata: {name: cart-config, labels: {example.com/child-id: config}}`)
	trigger := []string{"patch", "widget", "cart", "--type=merge", "-p", `{"spec":{"reconcileAt":"now"}}`}
	status := func(fields string) []string {
		return []string{"patch", "widget", "cart", "--subresource=status", "--type=merge", "-p", `{"status":{` + fields + `}}`}
	}

	d.heading("One label enrols a CRD. The values are only needed to name its children.")
	d.step("labeled", "allowed", "label", "crd", "widgets.example.com", "statute.dev/mode=enforce")
	lab.Eventually(d.T, "the label takes effect", func() error {
		text := d.Try("kubectl", append(trigger, "--dry-run=server")...).Text() +
			d.Try("kubectl", "annotate", "widget", "cart", "reconcileAt=1", "--dry-run=server", "-o", "json").Text()
		return lab.Expect(strings.Contains(text, "spec-trigger/set") && strings.Contains(text, "requestedAt\": \"1\""), "%s", text)
	})

	d.heading("reconcile-request: a request under a legacy key is copied to the one that controllers read.")
	d.step("annotated", "edited", "annotate", "widget", "cart", "fluxcd.io/reconcileAt=1767225600")
	d.step(`"reconcile.fluxcd.io/requestedAt":"1767225600"`, "", "get", "widget", "cart", "-o", `jsonpath={.metadata.annotations}{"\n"}`)

	d.heading("spec-trigger: a one-time request in spec is refused, with the command to use instead.")
	d.step("spec-trigger/set", "denied", trigger...)

	d.heading("child-identity: the label by which a controller finds its child cannot be changed.")
	d.step("child-identity/changed", "denied", "label", "configmap", "cart-config", "--overwrite", "example.com/child-id=other")

	d.heading("observed-generation: status must say which generation it describes.")
	d.step("observed-generation/missing", "denied", status(`"conditions":[{"type":"Ready","status":"True"}]`)...)
	d.step("observed-generation/ahead", "denied", status(`"observedGeneration":5`)...)

	d.heading("A conforming write never leaves the API server, so it has no log line.")
	d.step("patched", "", status(`"observedGeneration":1,"conditions":[{"type":"Ready","status":"True"}]`)...)
}
