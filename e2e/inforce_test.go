package e2e_test

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statute-dev/statute/e2e/lab"
)

type reportRow struct {
	Record, Resource, State string
	WatchedSeconds          int
}

// watched is what a report says of widgets between two times.
func watched(t *testing.T, c *lab.Cluster, log string, from, to time.Time) reportRow {
	t.Helper()
	// No write is by that user, so no finding hides the state.
	result := c.Try("statute", "report", log, "-o", "json", "--user=nobody", "--since", from.Format(time.RFC3339Nano), "--until", to.Format(time.RFC3339Nano))
	for _, row := range jsonLines[reportRow](t, result.Stdout) {
		if row.Record == "resource" {
			return row
		}
	}
	return reportRow{State: "unwatched"}
}

func TestReportCountsOnlyTimeInWhichAViolationLeftALine(t *testing.T) {
	// That delay is the chart's default, which outlasts a change of leader.
	const values = "extraArgs: [--shutdown-delay=5s]\nconfig: {policies: {all: {mode: Audit, match: [{groups: [example.com]}], rules: {specTrigger: {fields: [%s]}}}}}"
	c := start(t)
	r := c.NewRelease().Install(fmt.Sprintf(values, ""))
	var sent []time.Time
	var count atomic.Int64
	stopWriting := lab.Go(t, func(ctx context.Context) {
		for ; ctx.Err() == nil; time.Sleep(time.Second) {
			at := time.Now()
			if c.Admin.Create(ctx, object("Widget", fmt.Sprint("w", len(sent)), "reconcileAt: now"), client.DryRunAll) == nil {
				sent = append(sent, at)
				count.Add(1)
			}
		}
	})
	pass := func(writes int64) {
		want := count.Load() + writes
		lab.Eventually(t, "more writes are made", func() error { return lab.Expect(count.Load() >= want, "%d are", count.Load()) })
	}
	pass(3)

	rollout := time.Now()
	r.Upgrade(fmt.Sprintf(values, "spec.again"))
	r.Roll()
	killed := leader(t, r)
	kill := time.Now()
	killed.Kill()
	pass(3)
	stop := time.Now()
	r.Pods()[0].Terminate()
	// By then the killed replica's next self-check is overdue.
	lab.Eventually(t, "the stop has lasted", func() error { return lab.Expect(time.Since(kill) > 50*time.Second, "it has not") })
	r.AddPod()
	r.AwaitReachable()
	back := time.Now()
	pass(3)
	stopWriting()
	r.Pods()[0].Terminate()

	log := c.Write("merged.log", r.Log())
	if got, want := watched(t, c, log, rollout, kill).WatchedSeconds, int(kill.Sub(rollout).Seconds())-1; got < want {
		t.Errorf("%d seconds of the rollout are watched, and not %d", got, want)
	}
	if got := watched(t, c, log, back.Add(time.Second), time.Now()); got.State != "clean" || got.WatchedSeconds == 0 {
		t.Errorf("after the return, got %+v", got)
	}
	lost, excused := 0, 0
	for i, at := range sent {
		if strings.Contains(r.Log(), fmt.Sprintf(`"name":"w%d"`, i)) {
			continue
		}
		lost++
		switch {
		case watched(t, c, log, at, at.Add(time.Millisecond)).State == "unwatched":
		case at.After(kill) && at.Sub(kill) < 45*time.Second:
			// Nothing in a log shows when a replica was killed, so it vouches until its next self-check is overdue.
			excused++
		default:
			t.Errorf("a write %s after the stop left no line, in time that counts as watched", at.Sub(stop))
		}
	}
	if lost-excused < 3 {
		t.Errorf("only %d writes were lost, and %d of them are excused", lost, excused)
	}
}

func TestDoctorNamesWhatIsWrong(t *testing.T) {
	t.Parallel()
	c := lab.Start(t)
	c.StartRoleAggregation()
	c.Apply(lab.CRD("example.com", "Widget", lab.ConditionsOnly))
	exits(t, c.Try("statute", "doctor"), 1, "install/unregistered")
	c.ServingSecret("own")
	r := c.NewRelease().Install(enforceAll + "\ntls: {existingSecret: own}\nreplicaCount: 1")
	c.Run("statute", "retrofit", "widgets.example.com", "--force")
	exits(t, c.Try("statute", "doctor"), 0, "✔ a dry run", "✔ the webhooks are", "✔ the replica has", "✔ the server may repair")

	t.Log("a CRD that the fence refuses is named")
	fenced := strings.Replace(lab.CRD("node.k8s.io", "Gizmo", lab.Slotted), "metadata: {",
		"metadata: {labels: {statute.dev/mode: enforce}, annotations: {api-approved.kubernetes.io: unapproved}, ", 1)
	r.MayBeRefused = true
	c.Pipe(fenced, "kubectl", "apply", "-f", "-")
	lab.Eventually(t, "doctor names it", func() error {
		result := c.Try("statute", "doctor")
		return lab.Expect(strings.Contains(result.Stdout, "no webhook covers gizmos.node.k8s.io"), "%s", result.Text())
	})
	c.Run("kubectl", "delete", "crd", "gizmos.node.k8s.io")

	t.Log("a platform's expression is shown, and is no problem")
	c.Run("kubectl", "patch", "validatingwebhookconfiguration", lab.ReleaseName, "--type=json", "-p",
		`[{"op":"add","path":"/webhooks/0/namespaceSelector/matchExpressions/-","value":{"key":"control-plane","operator":"DoesNotExist"}}]`)
	exits(t, c.Try("statute", "doctor"), 0, "!control-plane")

	t.Log("a tenant can test the most of it from a namespace of their own")
	c.Run("kubectl", "create", "role", "leases", "--verb=create", "--resource=leases")
	c.Run("kubectl", "create", "rolebinding", "leases", "--role=leases", "--user=tenant")
	exits(t, c.Try("statute", "doctor", "--as=tenant"), 0, "✔ a dry run", "✔ the webhooks are", "install/untested")

	c.Run("kubectl", "delete", "clusterrole", "statute-repair:widgets.example.com")
	lab.Eventually(t, "the grant is gone", func() error {
		result := c.Try("statute", "doctor")
		return lab.Expect(result.Status == 1 && strings.Contains(result.Stdout, "retrofit/unrepairable"), "%s", result.Text())
	})

	r.KillPods()
	c.Run("kubectl", "patch", "crd", "widgets.example.com", "--type=json", "-p",
		`[{"op":"replace","path":"/spec/versions/0/schema/openAPIV3Schema/properties/status","value":{"type":"object","properties":{"phase":{"type":"string"}}}}]`)
	exits(t, c.Try("statute", "doctor"), 1, "retrofit/missing: widgets.example.com")
	if down := c.Try("statute", "doctor"); !strings.Contains(down.Stdout, "install/unreachable") || strings.Contains(down.Stdout, " CA ") {
		t.Errorf("with the pods down:\n%s", down.Text())
	}
	c.Run("kubectl", "delete", "secret", "own", "-n", lab.Namespace)
	c.ServingSecret("own")
	exits(t, c.Try("statute", "doctor"), 1, "the registered CA does not verify")
}
