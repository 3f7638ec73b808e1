//go:build upgrade

package e2e_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/statute-dev/statute/e2e/lab"
	"github.com/statute-dev/statute/internal/writes"
	"github.com/statute-dev/statute/policies"
)

// released is where `make upgrade` unpacks and builds the first release.
func released(t *testing.T, path ...string) string {
	return filepath.Join(lab.Root(t, ".tools", "released"), filepath.Join(path...))
}

func TestUpgradeUnderTraffic(t *testing.T) {
	c := start(t)
	r := c.NewRelease()
	chart, binary := r.Chart, r.Binary
	r.Chart, r.Binary = released(t, "charts", "statute"), released(t, "statute")
	// The preset adds children, which the fence must allow the old leader too.
	const values = "config: {policies: {all: {mode: Enforce, match: [{groups: [example.com]}]}, flux: {preset: flux, mode: Enforce}}}"
	r.Install(values)
	awaitEnforced(c, "Widget", true)
	f := startTraffic(t, r)
	enrol := func(kind string) {
		c.Apply(lab.CRD("example.com", kind, lab.Slotted))
		awaitEnforced(c, kind, true)
	}

	old := r.Pods()
	f.through("the new chart with the old pods", everything, func() {
		r.Chart, r.Binary = chart, binary
		r.Upgrade(values)
		c.Run("kubectl", "get", "validatingadmissionpolicybinding", "statute-fence")
		enrol("Gadget")
	})
	f.through("the old entries with a new pod", everything, func() {
		first := leader(t, r)
		r.AddPod()
		old = slices.DeleteFunc(old, func(p *lab.Pod) bool { return p == first })
		first.Terminate()
	})
	f.through("the rest of the rollout", everything, func() {
		r.AddPod()
		old[0].Terminate()
		enrol("Gizmo")
		contains(t, c.Run("kubectl", "get", "mutatingwebhookconfiguration", lab.ReleaseName, "-o", "json"), "customresourcedefinitions")
	})

	t.Log("one report reads the logs of both versions")
	exits(t, c.Start(r.Log(), "statute", "report").Wait(), 1, "spec-trigger/set", "0 skipped")

	f.through("a rollback", conformingWritesPass, func() {
		c.Run("helm", "rollback", lab.ReleaseName, "1", "--namespace", lab.Namespace)
		r.Binary = released(t, "statute")
		r.Roll()
		enrol("Sprocket")
	})
	f.through("the end", everything, func() {})
	f.finish()
}

func TestUpgradeDeniesNothingNew(t *testing.T) {
	t.Parallel()
	s := lab.NewSandbox(t)
	deniedByBoth := 0
	for seed := range uint64(60) {
		scenario, err := writes.NewReleased(seed)
		lab.Must(t, err)
		var changes []policies.Change
		var reviews bytes.Buffer
		for range 300 {
			change := scenario.Next()
			changes = append(changes, change)
			fmt.Fprintf(&reviews, "%s\n", writes.Review(change))
		}
		arguments := []string{"replay", "-o", "json", "--config", s.Write("config.json", string(scenario.Config)),
			"--crds", s.Write("crds.json", string(scenario.CRDs)), s.Write("reviews.jsonl", reviews.String())}
		replay := func(program string) []lab.Decision {
			result := s.Try(program, arguments...)
			decisions := jsonLines[lab.Decision](t, result.Stdout)
			lab.Must(t, lab.Expect(len(decisions) == len(changes), "seed %d: %s: %s", seed, program, result.Stderr))
			return decisions
		}
		before := replay(released(t, "statute"))
		for i, now := range replay("statute") {
			if now.Decision != policies.Denied {
				continue
			}
			if before[i].Decision != policies.Denied {
				t.Fatalf("seed %d: it was %+v, and is %+v\n%s", seed, before[i], now, scenario.Explain(changes[i]))
			}
			deniedByBoth++
		}
	}
	if deniedByBoth < 100 {
		t.Errorf("only %d writes were denied", deniedByBoth)
	}
}
