package main

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/statute-dev/statute/e2e/lab"
)

func (d *demo) showFailure() {
	stop := lab.Go(d.T, d.failLockboxes)
	defer stop()

	d.heading("This controller reports a failure as Synced=False. Helm looks only at Ready, and misses it.")
	d.succeeds("helm install missed examples/lockbox --wait", "STATUS: deployed")
	d.fails("statute status lockbox/missed", noKey)

	d.heading("The retrofit translates it, and Helm shows the controller's own words.")
	d.succeeds("statute retrofit lockboxes.vault.example.com --translate", "with translate")
	d.fails("helm install seen examples/lockbox --wait --timeout 4s", noKey)
}

const noKey = "no key opens it"

// failLockboxes is the controller. It reports once on each generation.
func (d *demo) failLockboxes(ctx context.Context) {
	controller := d.As("locksmith")
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		var all unstructured.UnstructuredList
		all.SetAPIVersion("vault.example.com/v1")
		all.SetKind("LockboxList")
		_ = controller.List(ctx, &all)
		for _, o := range all.Items {
			if seen, _, _ := unstructured.NestedInt64(o.Object, "status", "observedGeneration"); seen != o.GetGeneration() {
				_ = controller.Report(&o, "{observedGeneration: %d, conditions: [{type: Synced, status: 'False', reason: Error, message: %s}]}", o.GetGeneration(), noKey)
			}
		}
	}, 200*time.Millisecond)
}
