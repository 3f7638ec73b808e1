package main

import (
	"fmt"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/statute-dev/statute/e2e/lab"
)

// scan gives each of 20,000 objects an owner, an identity, an edge and a finding, which is all that scan keeps or prints.
func scan(t lab.T, _ method) {
	const objects = 20_000
	c := lab.Start(t)
	c.Apply(lab.CRD("example.com", "Widget", lab.Slotted))
	var group errgroup.Group
	group.SetLimit(8)
	for i := range objects {
		group.Go(func() error {
			return c.Admin.Create(t.Context(), lab.Object(`{apiVersion: example.com/v1, kind: Widget, metadata: {namespace: default, name: w%d,
  labels: {statute.dev/child-id: c%[1]d}, annotations: {reconcile.fluxcd.io/requestedAt: a}, ownerReferences: [{apiVersion: v1, kind: Owner, name: o, uid: u}]},
  spec: {dependsOn: [{name: w%d}], padding: %s}}`, i, i+1, strings.Repeat("x", 2000)))
		})
	}
	lab.Must(t, group.Wait())
	// With --interval it stays, so that its peak can be read.
	p := c.Start("", "statute", "scan", "--threshold=0s", "--interval=1h", "--metrics-bind-address=0")
	lab.Eventually(t, "the scan is complete", func() error { return lab.Expect(strings.Contains(p.Stdout(), "ACTIVE RULES"), "%s", p.Stderr()) })
	lab.Must(t, lab.Expect(strings.Count(p.Stdout(), "reconcile-request/unhandled") == objects, "the scan missed objects"))
	fmt.Println()
	printMemory("of a scan of 20,000 objects of 2 KB", p)
}
