package webhook

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/webhook/decisionlog"
	"github.com/statute-dev/statute/webhook/pipeline"
)

type enrolmentKey struct {
	resource schema.GroupResource
	policy   string
}

// announcer tells the logs and the gauges what is governed. Conforming writes
// leave no line, so this is the only sign that they were watched.
type announcer struct {
	*server
	enrolled        map[enrolmentKey]policies.Enrolment
	warned, assumed map[string]bool

	compiling time.Duration
	probed    *probe
	vouched   decisionlog.Vouching
	// staleSince has the zero time once the log has said so.
	staleSince map[policies.Phase]time.Time
	// impatient is true from when the log has stalled until the end of a round.
	impatient bool
}

// announce speaks on change and hourly, until ctx ends.
func (s *server) announce(ctx context.Context) {
	defer s.decisions.Stopped()
	hourly := time.NewTicker(time.Hour)
	defer hourly.Stop()
	a := &announcer{server: s, staleSince: map[policies.Phase]time.Time{}}
	var again, quiet <-chan time.Time
	var memory heap
	memory.tighten()
	defer memory.release()
	for repeat := true; ; {
		select {
		case <-ctx.Done():
			return
		case <-s.changed:
		case <-again:
		case <-hourly.C:
			repeat = true
		case <-quiet:
			memory.release()
			continue
		}
		memory.tighten()
		isNew := s.snapshot.Load() != cmp.Or(s.standing.Load(), &standing{}).snapshot
		if isNew {
			// While CRDs keep changing, compiling gets at most half of a core.
			time.Sleep(a.compiling)
		}
		snapshot, began := s.snapshot.Load(), time.Now()
		if snapshot == nil {
			continue
		}
		now := s.compare(snapshot)
		a.compiling = time.Since(began)
		if a.noteStale(now) {
			again = time.After(lasting)
		}
		// This goes first, so that no earlier line vouches for a resource that is only now enrolled.
		a.vouch(now)
		a.impatient = false
		if repeat {
			a.exceptions(snapshot.Config)
		}
		a.enrolments(snapshot, repeat)
		if isNew || repeat {
			a.warnings(snapshot)
			a.retrofits(snapshot)
		}
		repeat = false
		quiet = time.After(time.Second)
	}
}

// pace keeps a burst of lines from filling the log's queue, unless its reader has stalled.
func (a *announcer) pace() { a.impatient = a.impatient || !a.queue.AwaitRoom(time.Second) }

func (a *announcer) exceptions(config *config.Config) {
	for _, e := range config.AllExceptions() {
		a.pace()
		a.decisions.Exception(e)
		if e.Until != "" {
			a.metrics.ExceptionEnds.WithLabelValues(e.Policy, e.Name).Set(float64(e.Until.Time().Unix()))
		}
	}
}

func (a *announcer) warnings(snapshot *pipeline.Snapshot) {
	all := snapshot.Notices
	for _, r := range snapshot.Config.At(time.Now()).CheckDeadlines() {
		all = append(all, r.Check+": "+r.Message)
	}
	current := map[string]bool{}
	for _, warning := range all {
		current[warning] = true
		if !a.warned[warning] {
			a.Log.Info("warning: " + warning)
		}
	}
	a.warned = current
}

func (a *announcer) enrolments(snapshot *pipeline.Snapshot, repeat bool) {
	current := map[enrolmentKey]policies.Enrolment{}
	for _, e := range snapshot.Enrolments {
		if _, problem := a.index.Graph(e.Resource); problem != nil && !e.Child {
			e.Inactive = append(slices.Clip(e.Inactive), *problem)
		}
		key := enrolmentKey{e.Resource, e.Policy}
		current[key] = e
		if repeat || !reflect.DeepEqual(a.enrolled[key], e) {
			a.pace()
			a.decisions.Enrolled(e, snapshot.Config.MaxMode)
		}
		for _, inactive := range e.Inactive {
			if !slices.Contains(a.enrolled[key].Inactive, inactive) {
				a.Log.Info("a rule is inactive", "resource", e.Resource.String(), "version", inactive.Version,
					"rule", inactive.Rule, "reason", inactive.Reason, "message", inactive.Message)
			}
		}
	}
	for key, e := range a.enrolled {
		if _, stays := current[key]; !stays {
			a.pace()
			a.decisions.Released(e)
		}
	}
	if reflect.DeepEqual(a.enrolled, current) {
		return
	}
	a.enrolled = current
	a.metrics.Enrolled.Reset()
	a.metrics.Inactive.Reset()
	for _, e := range current {
		a.metrics.Enrolled.WithLabelValues(e.Policy, string(e.Mode)).Inc()
		for _, inactive := range e.Inactive {
			a.metrics.Inactive.WithLabelValues(e.Resource.String(), inactive.Version, inactive.Rule, inactive.Reason).Set(1)
		}
	}
}

func (a *announcer) retrofits(snapshot *pipeline.Snapshot) {
	a.metrics.Retrofits.Reset()
	known := a.assumed
	a.assumed = map[string]bool{}
	for _, setup := range snapshot.Setups {
		name, progress := setup.Name(), setup.Progress()
		if progress == "" {
			continue
		}
		a.assumed[name] = slices.ContainsFunc(setup.Schemas, setup.Assumes)
		if a.assumed[name] && !known[name] {
			a.Log.Info("assuming that each status write is about the stored generation; if spec changes during a reconcile, readers can pass too early", "resource", name)
		}
		a.metrics.Retrofits.WithLabelValues(name, string(progress)).Set(1)
	}
}
