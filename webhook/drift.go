package webhook

import (
	"cmp"
	"reflect"
	"time"

	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/webhook/decisionlog"
	"github.com/statute-dev/statute/webhook/pipeline"
	"github.com/statute-dev/statute/webhook/selfcheck"
)

const (
	// grace is how late a self-check may be, beside its own time, before its replica is taken for dead.
	grace = 5 * time.Second
	// lasting is how long webhooks may be stale before the log says so. The leader takes a moment after each change.
	lasting = 3 * time.Second
)

// probe is the outcome of a self-check.
type probe struct {
	reached bool
	at      time.Time
}

// driftMonitor compares the registered webhooks with those that the config and the CRDs call for, and logs what is active.
type driftMonitor struct {
	*server
	// again fires when stale webhooks are due for a warning.
	again <-chan time.Time
	// staleSince has the zero time once the log has said so.
	staleSince map[policies.Phase]time.Time
	// compiling is how long the last comparison took.
	compiling time.Duration

	loggedProbe    *probe
	loggedActivity decisionlog.Activity
}

// check returns the snapshot that it has compared, or nil before the first.
func (m *driftMonitor) check() *pipeline.Snapshot {
	if m.snapshot.Load() != cmp.Or(m.standing.Load(), &standing{}).snapshot {
		// While CRDs keep changing, compiling gets at most half of a core.
		time.Sleep(m.compiling)
	}
	snapshot := m.snapshot.Load()
	if snapshot == nil {
		return nil
	}
	began := time.Now()
	now := m.compare(snapshot)
	m.compiling = time.Since(began)
	m.noteStale(now)
	m.logActivity(now)
	return snapshot
}

func (m *driftMonitor) noteStale(now *standing) {
	for phase, c := range now.phases {
		gauge := m.metrics.Stale.WithLabelValues(string(phase))
		since, wasStale := m.staleSince[phase]
		switch {
		case !c.Stale:
			gauge.Set(0)
			delete(m.staleSince, phase)
		case !wasStale:
			gauge.Set(1)
			m.staleSince[phase] = time.Now()
		case !since.IsZero() && time.Since(since) >= lasting:
			m.Log.Info("warning: install/stale-entries: the registered webhooks are not those that the config and the CRDs call for; run `statute doctor`", "phase", phase)
			m.staleSince[phase] = time.Time{}
		}
		if !m.staleSince[phase].IsZero() {
			m.again = time.After(lasting)
		}
	}
}

// logActivity writes the self-check line: after each self-check, and whenever what it says changes.
func (m *driftMonitor) logActivity(now *standing) {
	activity, last := now.activity(), m.probe.Load()
	switch {
	case m.SelfCheckInterval <= 0:
		activity = decisionlog.Activity{Reason: "self-check-off"}
	case activity.Reason != "":
	case last == nil || !last.reached:
		activity = decisionlog.Activity{Reason: "unreachable"}
	default:
		activity.Until = last.at.Add(m.SelfCheckInterval + selfcheck.Timeout + grace)
	}
	if last != m.loggedProbe || !reflect.DeepEqual(activity, m.loggedActivity) {
		m.decisions.SelfCheck(activity)
	}
	m.loggedProbe, m.loggedActivity = last, activity
}
