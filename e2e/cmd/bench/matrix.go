package main

import (
	"fmt"
	"hash/crc32"
	"path"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/e2e/lab"
	"github.com/statute-dev/statute/e2e/matrix"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/policies"
)

// grid is an API server with the CRDs of the matrix, and of a group for each baseline.
type grid struct {
	*lab.Release
	method
	caFile string
	// paths has one object for each resource, form of write and verb.
	paths map[string]string
}

// The groups of these are not enrolled. The second has a webhook that does nothing, and the third a hand-written policy.
func baselines() (plain, hooked, handmade matrix.Policy) {
	return matrix.Policy{Name: "plain"}, matrix.Policy{Name: "hooked"}, matrix.Policy{Name: "handmade"}
}

// timeMatrix installs the server once, with every policy in Warn. Each setting then registers webhooks of its own, as Static mode does.
func timeMatrix(t lab.T, m method) {
	c := lab.Start(t)
	settings := matrix.Settings()
	crowd := settings[len(settings)-1].Installed
	plain, hooked, handmade := baselines()
	var crds []string
	for _, p := range append(crowd, plain, hooked, handmade) {
		crds = append(crds, p.CRDs()...)
	}
	c.Apply(crds...)
	g := &grid{Release: c.NewRelease(), method: m, caFile: c.ServingSecret("serving"), paths: map[string]string{}}
	g.Upgrade("replicaCount: 1\ntls: {existingSecret: serving}\nregistration: {mode: Static}\nconfig: " + matrix.Config(check.Warn, crowd...))
	g.StartPods()

	fmt.Print("\nThe matrix, 2 KB objects\n\n| Write | Admission | Against | Cells | Median | Worst | Which is |\n|---|---|---|---|---|---|---|\n")
	g.timeOutcome(outcome{byServer: true})
	conformingCalls := total(g.Release, decisions)
	startPeer(c)
	g.timeOutcome(outcome{byServer: true, warned: true})

	c.Run("kubectl", "delete", "validatingwebhookconfigurations,mutatingwebhookconfigurations", "--all")
	g.timeOutcome(outcome{})
	g.timeOutcome(outcome{warned: true})

	g.removeBuiltins()
	c.Apply(handWritten(handmade.Group()))
	lab.Eventually(t, "the hand-written policy is active", func() error { return lab.Expect(g.notices(handmade), "it is not") })
	byHand := func(write string, writes []matrix.Write) {
		onStatus := func(_ matrix.Policy, w matrix.Write) bool { return w.Subresource != "" }
		cells := g.cells(matrix.Setting{Name: "alone", Timed: []matrix.Policy{handmade}}, plain, writes, onStatus)
		g.summarise(write, "a hand-written policy with two checks", "none", g.screen(cells), func(matrix.Setting) {})
	}
	byHand("conforming", matrix.Conforming())
	byHand("warned", matrix.WithoutGeneration())
	fmt.Printf("\nWebhook calls for the conforming writes: %.0f\n", conformingCalls)
}

func (g *grid) register(mode check.Mode, s matrix.Setting) {
	g.Pipe(matrix.Config(mode, s.Installed...), "statute", "render", "--config", "-", "--apply", "--namespace", lab.Namespace, "--ca-file", g.caFile, "--service-port", g.Port())
	g.AwaitReachable()
}

func (g *grid) installBuiltins(mode check.Mode, s matrix.Setting) {
	g.removeBuiltins()
	g.Apply(g.Pipe(matrix.Config(mode, s.Installed...), "statute", "render", "--builtin", "--config", "-"))
	// The API server takes up policies once a second, and nothing shows when it has done so for one that only passes.
	time.Sleep(1200 * time.Millisecond)
}

func (g *grid) removeBuiltins() {
	g.Run("kubectl", "delete", "validatingadmissionpolicybindings,validatingadmissionpolicies", "--all", "--wait=false")
}

// notices reports whether a status without a generation gets a warning under a policy.
func (g *grid) notices(p matrix.Policy) bool {
	w := matrix.WithoutGeneration()[0]
	result := g.Kube.RESTClient().Patch(types.MergePatchType).AbsPath(g.path(p, w, patch)).Param("dryRun", "All").Body([]byte(w.Fields(-1))).Do(g.T.Context())
	return result.Error() == nil && len(result.Warnings()) > 0
}

func (g *grid) path(p matrix.Policy, w matrix.Write, v verb) string {
	// Conforming and undated writes have objects of their own.
	name := fmt.Sprintf("%s-%x", v, crc32.ChecksumIEEE([]byte(w.Fields(0))))
	key := p.Name + "/" + name
	if g.paths[key] == "" {
		g.paths[key] = path.Join(targetIn(g.Cluster, p.Group(), w.Kind, name, 2000), w.Subresource)
	}
	return g.paths[key]
}

// cells leaves out those that concerns is false for.
func (g *grid) cells(s matrix.Setting, baseline matrix.Policy, writes []matrix.Write, concerns func(matrix.Policy, matrix.Write) bool) (all []*cell) {
	for _, w := range writes {
		for _, v := range []verb{put, patch, apply} {
			armFor := func(p matrix.Policy) *arm {
				return &arm{cluster: g.Cluster, path: g.path(p, w, v), verb: v, body: w.Fields}
			}
			base := armFor(baseline)
			for _, p := range s.Timed {
				if concerns(p, w) {
					all = append(all, &cell{name: fmt.Sprintf("%s %s, %s, %s", p.Name, s.Name, w.Name, v), setting: s, arm: armFor(p), base: base})
				}
			}
		}
	}
	return all
}

// outcome is one row of the table.
type outcome struct {
	warned, byServer bool
}

// timeOutcome goes through the settings, and prints the outcome's row.
func (g *grid) timeOutcome(o outcome) {
	plain, hooked, _ := baselines()
	write, mode, writes := "conforming", check.Enforce, matrix.Conforming()
	admission, install := "built-in policies", g.installBuiltins
	against, baseline := "none", plain
	if o.warned {
		write, mode, writes = "warned", check.Warn, matrix.WithoutGeneration()
	}
	if o.byServer {
		admission, install = "Statute", g.register
	}
	if o.warned && o.byServer {
		against, baseline = "do-nothing webhook", hooked
	}
	var all []*cell
	for _, s := range matrix.Settings() {
		snapshot := matrix.Snapshot(g.T, check.Warn, s.Installed)
		cells := g.cells(s, baseline, writes, func(p matrix.Policy, w matrix.Write) bool {
			if o.warned {
				return snapshot.Decide(policies.Validating, w.Change(p)).Verdict() == policies.Warned
			}
			return w.IsRouted(p, snapshot)
		})
		if cells != nil {
			install(mode, s)
			reached := calls(g.Release, func() { all = append(all, g.screen(cells)...) })
			if o.warned && o.byServer && reached < len(cells)*g.screening() {
				g.T.Fatalf("only %d writes reached the webhook", reached)
			}
		}
	}
	g.summarise(write, admission, against, all, func(s matrix.Setting) { install(mode, s) })
}
