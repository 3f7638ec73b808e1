package main

import (
	"github.com/statute-dev/statute/e2e/lab"
)

const (
	report = "kubectl logs -n statute-system -l app.kubernetes.io/component=webhook --tail=-1 | statute report"
	// oldOperator reports Ready, and not for which generation.
	oldOperator = ` --subresource=status --field-manager=widget-operator --type=merge -p '{"status":{"conditions":[{"type":"Ready","status":"True"}]}}'`
)

// showRollout tells the tutorial's story.
func (d *demo) showRollout() {
	d.awaitDoctor()
	d.heading("Audit denies nothing. One widget has a trigger in its spec, and their operator gives no generation.")
	d.succeeds("kubectl apply -f examples/widgets/widgets.yaml", "created")
	d.succeeds("kubectl patch widget cart"+oldOperator, "patched")
	d.AwaitLog("observed-generation/missing")

	d.heading("The report says what Enforce would deny.")
	d.fails(report, "widget-operator")

	d.heading("Fix the trigger, give the operator an exception, and go on to Warn.")
	d.succeeds(`kubectl patch widget stock --type=merge -p '{"spec":{"reconcileAt":null}}'`, "patched")
	d.upgrade("-f examples/exceptions.yaml --set config.policies.shop.mode=Warn")
	d.succeeds("kubectl patch widget stock"+oldOperator, "patched")
	d.AwaitLog(`"exception":"old-operator"`)
	d.succeeds(report, "shop/old-operator")

	d.heading("Only the exception is left, so enforce.")
	d.upgrade("--set config.policies.shop.mode=Enforce,config.policies.shop.rules.childIdentity.mode=Enforce")
}

func (d *demo) upgrade(flags string) {
	d.succeeds("helm upgrade statute charts/statute -n statute-system --reuse-values "+flags+" | grep STATUS", "deployed")
	d.Roll()
	d.awaitDoctor()
}

func (d *demo) awaitDoctor() {
	lab.Eventually(d.T, "doctor passes", func() error {
		result := d.Try("statute", "doctor")
		return lab.Expect(result.Status == 0, "%s", result.Text())
	})
}
