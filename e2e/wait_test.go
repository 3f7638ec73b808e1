package e2e_test

import (
	"strings"
	"testing"

	"github.com/statute-dev/statute/e2e/lab"
)

// awaitOutput returns once a command has printed something.
func awaitOutput(t *testing.T, p *lab.Process, part string) {
	t.Helper()
	lab.Eventually(t, "it prints "+part, func() error { return lab.Expect(strings.Contains(p.Stdout(), part), "%s%s", p.Stdout(), p.Stderr()) })
}

func TestWaitPassesOnlyOnEvidence(t *testing.T) {
	t.Parallel()
	c := lab.Start(t)
	defaulted := strings.Replace(lab.Slotless, "{type: object, ", "{type: object, default: {phase: Ready}, ", 1)
	c.Apply(lab.CRD("example.com", "Widget", lab.Slotted), lab.CRD("example.com", "Gadget", defaulted))
	c.Run("kubectl", "create", "role", "reader", "--verb=get,list,watch", "--resource=widgets,gadgets")
	c.Run("kubectl", "create", "rolebinding", "reader", "--role=reader", "--user=tenant")
	u := c.As("controller")

	t.Log("an unknown word")
	odd := u.Add(object("Widget", "odd", ""))
	lab.Must(t, u.Report(odd, "{observedGeneration: 1, phase: Wobbly}"))
	exits(t, c.Try("statute", "wait", "widget/odd", "--timeout=1s"), 1, "--allow-unclear", "is: [Wobbly], means: Ready")
	exits(t, c.Try("statute", "wait", "widget/odd", "--allow-unclear"), 0, "warning")

	t.Log("a default status, for a user who may not read the CRD")
	gadget := u.Add(object("Gadget", "new", "size: 1, tls: true"))
	exits(t, c.Try("statute", "wait", "gadget/new", "--as=tenant", "--timeout=1s"), 1, "no status yet")

	t.Log("a field that is removed gets its grace")
	lab.Must(t, u.Report(gadget, "{phase: Running}"))
	lab.Must(t, u.Merge(gadget, "spec: {tls: null}"))
	wait := c.Start("", "statute", "wait", "gadget/new", "--grace=2m", "--fail-fast")
	awaitOutput(t, wait, "may be from before")
	lab.Must(t, u.Report(gadget, "{phase: Failed}"))
	exits(t, wait.Wait(), 1, "Failed")

	t.Log("an object changes while another is pending, and the API server restarts")
	lab.Must(t, u.Report(gadget, "{phase: Pending}"))
	lab.Must(t, u.Report(odd, "{phase: Ready}"))
	wait = c.Start("", "statute", "wait", "widget/odd", "gadget/new", "--as=tenant")
	awaitOutput(t, wait, "Pending")
	lab.Must(t, u.Merge(odd, "spec: {size: 2}"))
	c.RestartAPIServer()
	lab.Eventually(t, "the controller reports", func() error { return u.Report(gadget, "{phase: Running}") })
	awaitOutput(t, wait, "does not describe generation 2")
	lab.Must(t, u.Delete(t.Context(), odd))
	exits(t, wait.Wait(), 1, "deleted")
}

func TestWaitUsesTheInstalledConfig(t *testing.T) {
	c := start(t)
	c.NewRelease().Upgrade("config: {dialects: {d: {match: {groups: [example.com]}, rows: [{fields: [status.phase], is: [Running], means: Stalled}]}}}")
	u := c.As("controller")
	lab.Must(t, u.Report(u.Add(object("Widget", "a", "")), "{observedGeneration: 1, phase: Running}"))
	exits(t, c.Try("statute", "wait", "widget/a"), 1, "Using the installed config", "status.phase is Running")
}
