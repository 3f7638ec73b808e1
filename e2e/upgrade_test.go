//go:build upgrade

package e2e_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/statute-dev/statute/e2e/lab"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/ruletest/writes"
	"github.com/statute-dev/statute/policies"
)

// released is where `make upgrade` unpacks and builds the last release.
func released(t *testing.T, path ...string) string {
	return filepath.Join(lab.Root(t, ".tools", "released"), filepath.Join(path...))
}

func TestUpgradeUnderTraffic(t *testing.T) {
	c := start(t)
	r := c.NewRelease()
	// The API server takes a second to heed the other release's fence, and the leader tries again.
	r.MayBeRefused = true
	chart, binary := r.Chart, r.Binary
	r.Chart, r.Binary = released(t, "charts", "statute"), released(t, "statute")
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
		enrol("Gadget")
	})
	f.through("the old webhooks with a new pod", everything, func() {
		first := leader(t, r)
		r.AddPod()
		old = slices.DeleteFunc(old, func(p *lab.Pod) bool { return p == first })
		first.Terminate()
	})
	f.through("the rest of the rollout", everything, func() {
		r.AddPod()
		old[0].Terminate()
		enrol("Gizmo")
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

func TestUpgradeKeepsARetrofit(t *testing.T) {
	t.Parallel()
	c := lab.Start(t)
	c.StartRoleAggregation()
	c.ServingSecret("own")
	c.Apply(lab.CRD("example.com", "Added", lab.ConditionsOnly), lab.CRD("example.com", "Own", lab.Slotted))
	crds := []string{"addeds.example.com", "owns.example.com"}
	schemas := func() string {
		return c.Run("kubectl", append([]string{"get", "crd", "-o", "jsonpath={.items[*].spec}"}, crds...)...)
	}
	shipped := schemas()
	finish := func(o *unstructured.Unstructured) {
		lab.Must(t, c.As("controller").Report(o, "{phase: Up, conditions: [{type: Ready, status: 'True', observedGeneration: %d}]}", o.GetGeneration()))
	}
	awaitKstatus := func(o *unstructured.Unstructured, want kstatus.Status) {
		t.Helper()
		lab.Eventually(t, o.GetKind()+" "+o.GetName()+" is "+string(want), func() error {
			stored := c.Admin.Reload(o)
			return lab.Expect(lab.Kstatus(stored).Status == want, "its status is %v", stored.Object["status"])
		})
	}

	t.Log("the last release retrofits both CRDs, and updates their objects")
	r := c.NewRelease()
	// The API server takes a second to heed the other release's fence, and the leader tries again.
	r.MayBeRefused = true
	chart, binary := r.Chart, r.Binary
	r.Chart, r.Binary = released(t, "charts", "statute"), released(t, "statute")
	const values = "replicaCount: 1\ntls: {existingSecret: own}"
	r.Install(values)
	c.Run(released(t, "statute"), append([]string{"retrofit", "--translate=false"}, crds...)...)
	retrofitted := schemas()
	done, missed := c.Admin.Add(object("Added", "done", "size: 1")), c.Admin.Add(object("Added", "missed", "size: 1"))
	pending := c.Admin.Add(object("Own", "pending", "size: 1"))
	finish(done)
	lab.Must(t, c.As("controller").Report(pending, "{phase: Pending}"))
	r.Pods()[0].Terminate()
	finish(missed)

	t.Log("after the upgrade the records stay, and writes are edited")
	r.Chart, r.Binary = chart, binary
	r.Upgrade(values)
	r.AddPod()
	r.AwaitReachable()
	lab.Eventually(t, "the webhooks are this release's", func() error {
		return r.Pods()[0].HasMetric(`statute_registration_stale{phase="validating"} 0`)
	})
	awaitKstatus(done, kstatus.CurrentStatus)
	lab.Must(t, c.Admin.Merge(done, "spec: {size: 2}"))
	awaitKstatus(done, kstatus.InProgressStatus)
	finish(done)
	awaitKstatus(done, kstatus.CurrentStatus)
	awaitKstatus(pending, kstatus.InProgressStatus)

	t.Log("the command changes no schema, and what was missed is repaired")
	c.Run("statute", append([]string{"retrofit", "--translate=false"}, crds...)...)
	awaitKstatus(missed, kstatus.CurrentStatus)
	if diff := cmp.Diff(retrofitted, schemas()); diff != "" {
		t.Errorf("the schemas have changed: %s", diff)
	}

	t.Log("and all of it can be undone")
	c.Run("statute", "retrofit", "--all", "--undo")
	if diff := cmp.Diff(shipped, schemas()); diff != "" {
		t.Errorf("the schemas differ: %s", diff)
	}
	if left := c.Run("kubectl", "get", "addeds,owns", "-o", "jsonpath={.items[*].status.observedGeneration}"); left != "" {
		t.Errorf("values are left: %s", left)
	}
}

func TestUpgradeDeniesNothingNew(t *testing.T) {
	t.Parallel()
	s := lab.NewSandbox(t)
	deniedByBoth := 0
	for seed := range uint64(60) {
		scenario, err := writes.New(seed)
		lab.Must(t, err)
		var changes []check.Request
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
