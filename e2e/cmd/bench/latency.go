package main

import (
	"fmt"

	"github.com/statute-dev/statute/e2e/lab"
)

// latency gives each kind of admission a CRD of its own, all with one schema, on one API server.
func latency(t lab.T, m method) {
	c := lab.Start(t)
	crd := func(kind string) string { return lab.CRD("example.com", kind, lab.Slotted) }
	c.Apply(crd("Plain"), crd("Builtin"), crd("Hooked"), crd("Answered"), enrolled(crd("Governed")), policy("builtins"))
	startPeer(c)
	r := install(c)
	for _, size := range []int{2_000, 200_000} {
		name := func(write string) string { return fmt.Sprint(write, size) }
		status := func(kind, write string, body func(int) string) *arm {
			return statusWrite(c, target(c, kind, name(write), size), body)
		}
		metadata := func(kind, write string, body func(int) string) *arm {
			return &arm{cluster: c, path: target(c, kind, name(write), size), body: body}
		}
		if size > 100_000 {
			m.writes = max(5, m.writes/10)
		}
		none, builtin, hooked, statute := status("Plain", "ok", conforming), status("Builtin", "ok", conforming), status("Hooked", "ok", conforming), status("Governed", "ok", conforming)
		behind, noLabel, label := status("Governed", "behind", lagging), metadata("Plain", "label", relabelled), metadata("Governed", "label", relabelled)
		awaitRefusal(c, "Builtin", name("ok"))
		awaitRefusal(c, "Governed", name("ok"))
		before := calls(r)
		m.interleave(none, builtin, hooked, statute, behind, noLabel, label)
		conformingCalls := calls(r) - before

		hookedEdit, edit := metadata("Hooked", "edit", edited), metadata("Governed", "edit", edited)
		hookedWarn, warn := status("Hooked", "warn", warned), status("Governed", "warn", warned)
		fixedEdit, fixedWarn := metadata("Answered", "edit", edited), status("Answered", "warn", warned)
		m.interleave(hookedEdit, edit, fixedEdit, hookedWarn, warn, fixedWarn)
		// There can be more, since the API server retries a patch that it began on a stale cache.
		reached := calls(r) - before - conformingCalls
		lab.Must(t, lab.Expect(reached >= edit.sent+warn.sent, "%d of %d edited and warned writes reached the webhook", reached, edit.sent+warn.sent))

		header(fmt.Sprintf("One enrolled CRD, %d KB object", size/1000))
		row("conforming status", "none", none, "none", none)
		row("conforming status", "ValidatingAdmissionPolicy", builtin, "none", none)
		row("conforming status", "do-nothing webhook", hooked, "none", none)
		row("conforming status", "Statute", statute, "none", none)
		row("conforming status that lags", "Statute", behind, "none", none)
		row("conforming metadata", "Statute", label, "none", noLabel)
		row("edited", "Statute", edit, "do-nothing webhook", hookedEdit)
		row("edited", "webhook that only patches", fixedEdit, "do-nothing webhook", hookedEdit)
		row("warned", "Statute", warn, "do-nothing webhook", hookedWarn)
		row("warned", "webhook that only warns", fixedWarn, "do-nothing webhook", hookedWarn)
		fmt.Printf("\nWebhook calls for %d conforming writes: %d\n", statute.sent+behind.sent+label.sent, conformingCalls)
		printMemory("after these writes", r.Pods()[0].Process)
		m.profile(name("edited"), edit)
		m.profile(name("warned"), warn)
	}
}
