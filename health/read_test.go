package health

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	yamlv3 "go.yaml.in/yaml/v3"
	kjson "k8s.io/apimachinery/pkg/util/json"
)

func checkAll(t *testing.T, r Reader, text string) {
	t.Helper()
	for _, e := range examples(t, text) {
		e.check(t, r)
	}
}

func TestCommonWords(t *testing.T) {
	checkAll(t, example{}.reader(), `
- {is: unclear, status: {endpoint: db.example.com}, says: status.endpoint}
- {is: ready, status: {endpoint: db.example.com, observedGeneration: 3}}
- {is: unclear, status: {stage: Abandoned}, says: status.stage is Abandoned}
- {is: unclear, status: {phase: Wobbly, observedGeneration: 3, dbStatus: Active}, says: status.phase is Wobbly}
- {is: failing, status: {phase: Crashed}}
- {is: failing, status: {health: red}}
- {is: working, status: {certificateStatus: Provisioning}}
- {is: ready, status: {certificateStatus: Active, lastRenewalStatus: Failed}}
- {is: failing, status: {jobStatus: {state: FAILED}}}
- {is: ready, spec: {nodes: 2}, status: {readyNodes: 2}}
- {is: working, status: {shards: {ready: 1/3}}, says: status.shards.ready is 1 of 3}
- {is: unclear, status: {usage: 1/3}}
- {is: working, conditions: [Ready=True, NodesUpdating=True]}
- {is: failing, conditions: [Ready=True, Completed=True/Failed]}
- {is: ready, status: {phase: Active}}
- {is: ready, status: {state: ClusterRunning}}
- {is: working, status: {phase: Deploying, message: two of five}, says: "status.phase is Deploying: two of five"}
- {is: working, status: {ready: false}}
- {is: failing, status: {state: create-failed}}
- {is: working, status: {phase: FailingOver}}
- {is: failing, status: {errorMessage: no quota}, says: no quota}
- {is: ready, status: {errorMessage: no quota, phase: Ready}}
- {is: paused, status: {phase: Hibernated}}
- {is: stalled, conditions: [Stalled=True, Ready=True]}
- {is: failing, conditions: [Ready=True, Degraded=True]}
- {is: failing, conditions: [Ready=False/PullFailed], says: "Ready is False: PullFailed"}
- {is: working, conditions: [Ready=False/NoErrorsYet]}
- {is: working, conditions: [Ready=True, Reconciling=True]}
- {is: ready, conditions: [Ready=True, BackupReady=False/BackupFailed, Paused=True]}
- {is: ready, conditions: [Available=True, Progressing=True/NewReplicaSetAvailable]}
- {is: working, conditions: [Available=True, Progressing=True/ReplicaSetUpdated]}
- {is: failing, conditions: [Available=True, Progressing=False/ProgressDeadlineExceeded]}
- {is: failing, conditions: [Succeeded=False]}
- {is: unclear, conditions: [Degraded=False]}
- {is: unclear, conditions: [Invoiced=True], says: Invoiced is True}
- {is: unclear, status: {observedGeneration: 3}, conditions: [Invoiced=True]}
- {is: working, spec: {replicas: 2}, status: {availableReplicas: 1}, says: 1 of 2}
- {is: unclear, spec: {replicas: 2}, status: {replicas: 2}}
`)
}

func TestTheCRDIsEvidenceToo(t *testing.T) {
	r := example{}.reader()
	r.Schema = schemaOf(t, "readyReplicas: {type: integer}", "{name: Status, jsonPath: .status.mood}, {name: State, jsonPath: .status.message}")
	checkAll(t, r, `
- {is: failing, status: {mood: Failed}}
- {is: working, spec: {replicas: 2}, status: {replicas: 2}, says: 0 of 2}
- {is: ready, status: {mood: Ready, message: all is working}}
`)
}

func TestWhetherAStatusIsCurrent(t *testing.T) {
	checkAll(t, example{}.reader(), `
- {is: silent}
- {is: silent, status: {observedGeneration: 0, conditions: [], phase: ""}}
- {is: silent, conditions: [Reconciling=True/StatuteWaiting]}
- {is: paused, spec: {paused: true}, says: spec.paused is true}
- {is: ready, spec: {paused: true}, conditions: [Ready=True@3]}
- {is: stale, status: {observedGeneration: 2, phase: Failed}, says: "it last reported: status.phase is Failed"}
- {is: stale, status: {observedGeneration: "2", phase: Ready}}
- {is: stale, status: {observedGeneration: 4, phase: Ready}}
- {is: stale, status: {observedGeneration: -1, phase: Ready}}
- {is: working, status: {observedGeneration: -1, phase: Pending}}
- {is: ready, status: {observedGeneration: 5d9c, phase: Ready}}
- {is: ready, status: {observedGeneration: 3}, conditions: [Ready=True@1]}
- {is: ready, status: {observedGeneration: 2}, conditions: [Ready=True@3]}
- {is: ready, conditions: [Degraded=True@2, Ready=True@3]}
- {is: stale, conditions: [Invoiced=True@3, Ready=True@2]}
- {is: working, conditions: [Reconciling=True@3, Ready=True@2]}
- is: ready
  spec: {parentRefs: [{name: inner}]}
  status:
    parents:
      - {parentRef: {name: outer}, conditions: [{type: Accepted, status: "False", observedGeneration: 1}]}
      - {parentRef: {name: inner}, conditions: [{type: Accepted, status: "True", observedGeneration: 3}]}
- is: stale
  spec: {parentRefs: [{name: inner, sectionName: https}]}
  status: {parents: [{parentRef: {name: inner, sectionName: http}, conditions: [{type: Accepted, status: "True"}]}]}
- is: ready
  spec: {parentRefs: [{name: inner}]}
  status: {parents: [{parentRef: {name: inner, kind: Gateway}, conditions: [{type: Accepted, status: "True"}]}]}
- {is: stale, status: {parents: [{parentRef: {name: outer}, conditions: [{type: Accepted, status: "True"}]}]}}
`)
}

func TestWhatTheSchemaAndTheRetrofitWroteIsPassedOver(t *testing.T) {
	r := example{}.reader()
	r.Initial = map[string]any{"phase": "Ready"}
	r.Observed = Observed{Zero: true}
	checkAll(t, r, `
- {is: silent, status: {phase: Ready, observedGeneration: 0}}
- {is: ready, status: {phase: Active, observedGeneration: 0}}
- {is: stale, status: {phase: Active, observedGeneration: 2}}
`)
	r.Observed.IsStatutes = true
	checkAll(t, r, "[{is: unclear, status: {observedGeneration: 3}, conditions: [Invoiced=True]}, {is: ready, status: {phase: Active, observedGeneration: 2}}]")
	r.Observed.Assumed = true
	checkAll(t, r, "[{is: stale, status: {phase: Active, observedGeneration: 2}}, {is: ready, status: {phase: Active, observedGeneration: 3}}]")
}

func TestTheConfigsRowsComeFirst(t *testing.T) {
	var d Dialect
	if err := yamlv3.Unmarshal([]byte(`
match: {groups: ["*.fluxcd.io"]}
rows:
  - {fields: ["metadata.annotations[example.com/off]"], is: [true], means: Paused}
  - {fields: ["status.disks[].state"], is: ["bad*", "!badge"], means: Stalled, message: status.why}
  - {fields: [status.done], below: spec.wanted, means: Working}
  - {conditions: ["*"], is: [false], reasons: [Tolerated], means: Ready}
`), &d); err != nil {
		t.Fatal(err)
	}
	checkAll(t, NewReader(Kind{Group: "helm.toolkit.fluxcd.io"}, Vocabulary{Dialects: []Named{{Name: "mine", Dialect: &d}}}), `
- {is: paused, annotations: {example.com/off: "TRUE"}}
- {is: stalled, status: {why: worn out, disks: [{state: fine}, 7, {state: BadBlocks}]}, says: worn out}
- {is: unclear, status: {disks: [{state: Badge}]}}
- {is: working, spec: {wanted: 1}, status: {disks: [{}]}, says: 0 of 1}
- {is: unclear, spec: {wanted: many}, status: {done: 0}}
- {is: ready, conditions: [Ready=False/Tolerated]}
- {is: failing, conditions: [Ready=False/NoMatch]}
`)
}

func TestAnAddedWordTakesNothingAway(t *testing.T) {
	added := Added{Ready: []string{"Paid"}, Alarms: []string{"Overdue", "CardError"}, Phases: []string{"Sent"}}
	checkAll(t, NewReader(Kind{}, Vocabulary{Added: added}), `
- {is: ready, conditions: [Paid=True]}
- {is: working, conditions: [Paid=True, Ready=False]}
- {is: working, conditions: [Paid=False, Ready=True]}
- {is: failing, conditions: [Paid=False/CardRejected]}
- {is: working, conditions: [Ready=True, Overdue=True]}
- {is: failing, conditions: [Ready=True, CardError=True]}
- {is: working, status: {state: Sent}}
- {is: working, status: {phase: Installing}}
- {is: unclear, status: {phase: Wobbly}}
`)
}

func TestOnlyAFalseReadyThatReportsNoWorkIsARefusal(t *testing.T) {
	for short, want := range map[string]bool{
		"Ready=False/Misconfigured":                   true,
		"Ready=True Synced=False":                     true,
		"Ready=False/Creating":                        false,
		"Ready=Unknown":                               false,
		"Ready=False@2 Synced=True@3":                 false,
		"Ready=False Reconciling=True":                false,
		"Ready=False Reconciling=True/WithRetryLater": true,
	} {
		e := example{Conditions: strings.Fields(short)}
		if _, got := e.reader().Refusal(e.object(t)); got != want {
			t.Errorf("%s: got %t", short, got)
		}
	}
}

// BenchmarkReading gives ratios for the slowest case, in which each row of the general dialect is tried in vain.
func BenchmarkReading(b *testing.B) {
	withConditions := func(count int) (map[string]any, []byte) {
		var conditions []any
		for i := range count {
			conditions = append(conditions, map[string]any{"type": fmt.Sprint("Stage", i), "status": "True", "reason": "Reached",
				"message": "the stage was reached", "lastTransitionTime": "2026-01-01T00:00:00Z", generationField: 3})
		}
		object := example{Status: map[string]any{"conditions": conditions}}.object(b)
		data, _ := json.Marshal(object)
		return object, data
	}
	timed := func(total *time.Duration, work func()) {
		start := time.Now()
		work()
		*total += time.Since(start)
	}
	for _, count := range []int{3, 100} {
		b.Run(fmt.Sprint("conditions=", count), func(b *testing.B) {
			r := example{}.reader()
			object, data := withConditions(count)
			larger, _ := withConditions(10 * count)
			var read, decoded, readLarger time.Duration
			for b.Loop() {
				timed(&read, func() { r.Read(object) })
				timed(&readLarger, func() { r.Read(larger) })
				timed(&decoded, func() { _ = kjson.Unmarshal(data, new(map[string]any)) })
			}
			b.ReportMetric(float64(read)/float64(decoded), "x-decoding")
			b.ReportMetric(float64(readLarger)/float64(read), "x-for-ten-times")
		})
	}
}
