package main

import (
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statute-dev/statute/e2e/lab"
)

// builtin measures what `statute render --builtin` prints, on an API server that has no webhook.
func builtin(t lab.T, m method) {
	c := lab.Start(t)
	c.Apply(slotted("Plain"), slotted("Handmade"), enrolled(slotted("Governed")), handWritten("handmades"),
		strings.Replace(enrolled(slotted("Cautioned")), "mode: enforce", "mode: warn", 1))
	c.Apply(c.Run("statute", "render", "--builtin", "--config", c.Write("config.yaml", everyRule)))
	status := func(kind, name string, body func(int) string) *arm {
		return statusWrite(c, target(c, kind, name, 2000), body)
	}
	var (
		none     = status("Plain", "ok", conforming)
		handmade = status("Handmade", "ok", conforming)
		passed   = status("Governed", "ok", conforming)
		noWarn   = status("Plain", "warn", warned)
		warn     = status("Governed", "warn", warned)
		inWarn   = status("Cautioned", "warn", warned)
	)
	awaitRefusal(c, "Handmade", "ok")
	awaitRefusal(c, "Governed", "ok")
	awaitWarning(c, "Governed")
	awaitWarning(c, "Cautioned")
	// These arms differ by a few percent, which the usual number of writes would lose in noise.
	m.writes *= 4
	m.interleave(none, handmade, passed, noWarn, warn, inWarn)

	header("Built-in policies, 2 KB object")
	row("conforming status", "a hand-written policy with two checks", handmade, "none", none)
	row("conforming status", "Statute's built-in policies", passed, "none", none)
	row("warned, in Warn", "Statute's built-in policies", inWarn, "none", noWarn)
	row("warned, in Enforce", "Statute's built-in policies", warn, "none", noWarn)
	m.profile("builtin-conforming", passed)
	m.profile("builtin-warned", warn)
}

func awaitWarning(c *lab.Cluster, kind string) {
	user := c.As("")
	lab.Eventually(c.T, "the built-in policies warn about "+kind, func() error {
		o := lab.Object("{apiVersion: example.com/v1, kind: %s, metadata: {namespace: default, name: warn}}", kind)
		err := user.Status().Patch(c.T.Context(), o, client.RawPatch(types.MergePatchType, []byte(warned(0))), client.DryRunAll)
		return errors.Join(err, lab.Expect(strings.Contains(fmt.Sprint(user.Warnings()), "observed-generation/missing"), "they do not"))
	})
}
