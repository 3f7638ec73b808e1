package webhook

import (
	"reflect"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/webhook/pipeline"
)

type enrolmentKey struct {
	resource schema.GroupResource
	policy   string
}

// enrolmentLogger tells the logs and the gauges which resources are enrolled, and how.
type enrolmentLogger struct {
	*server
	// repeatsAll makes the next round log what has not changed too.
	repeatsAll bool
	// impatient is true from when the log has stalled until the end of a round.
	impatient bool

	logged          *pipeline.Snapshot
	enrolled        map[enrolmentKey]policies.Enrolment
	warned, assumed map[string]bool
}

func (l *enrolmentLogger) log(snapshot *pipeline.Snapshot) {
	if l.repeatsAll {
		l.exceptions(snapshot.Config)
	}
	l.enrolments(snapshot)
	if l.repeatsAll || snapshot != l.logged {
		l.warnings(snapshot)
		l.retrofits(snapshot)
	}
	l.logged = snapshot
	l.repeatsAll = false
	l.impatient = false
}

// pace keeps a burst of lines from filling the log's queue, unless its reader has stalled.
func (l *enrolmentLogger) pace() { l.impatient = l.impatient || !l.queue.AwaitRoom(time.Second) }

func (l *enrolmentLogger) exceptions(config *config.Config) {
	for _, e := range config.AllExceptions() {
		l.pace()
		l.decisions.Exception(e)
		if e.Until != "" {
			l.metrics.ExceptionEnds.WithLabelValues(e.Policy, e.Name).Set(float64(e.Until.Time().Unix()))
		}
	}
}

func (l *enrolmentLogger) warnings(snapshot *pipeline.Snapshot) {
	all := snapshot.Notices
	for _, r := range snapshot.Config.At(time.Now()).CheckDeadlines() {
		all = append(all, r.Check+": "+r.Message)
	}
	current := map[string]bool{}
	for _, warning := range all {
		current[warning] = true
		if !l.warned[warning] {
			l.Log.Info("warning: " + warning)
		}
	}
	l.warned = current
}

func (l *enrolmentLogger) enrolments(snapshot *pipeline.Snapshot) {
	current := map[enrolmentKey]policies.Enrolment{}
	for _, e := range snapshot.Enrolments {
		if _, problem := l.index.Graph(e.Resource); problem != nil && !e.Child {
			e.Inactive = append(slices.Clip(e.Inactive), *problem)
		}
		key := enrolmentKey{e.Resource, e.Policy}
		current[key] = e
		if l.repeatsAll || !reflect.DeepEqual(l.enrolled[key], e) {
			l.pace()
			l.decisions.Enrolled(e, snapshot.Config.MaxMode)
		}
		for _, inactive := range e.Inactive {
			if !slices.Contains(l.enrolled[key].Inactive, inactive) {
				l.Log.Info("a rule is inactive", "resource", e.Resource.String(), "version", inactive.Version,
					"rule", inactive.Rule, "reason", inactive.Reason, "message", inactive.Message)
			}
		}
	}
	for key, e := range l.enrolled {
		if _, stays := current[key]; !stays {
			l.pace()
			l.decisions.Released(e)
		}
	}
	if reflect.DeepEqual(l.enrolled, current) {
		return
	}
	l.enrolled = current
	l.metrics.Enrolled.Reset()
	l.metrics.Inactive.Reset()
	for _, e := range current {
		l.metrics.Enrolled.WithLabelValues(e.Policy, string(e.Mode)).Inc()
		for _, inactive := range e.Inactive {
			l.metrics.Inactive.WithLabelValues(e.Resource.String(), inactive.Version, inactive.Rule, inactive.Reason).Set(1)
		}
	}
}

func (l *enrolmentLogger) retrofits(snapshot *pipeline.Snapshot) {
	l.metrics.Retrofits.Reset()
	known := l.assumed
	l.assumed = map[string]bool{}
	for _, setup := range snapshot.Setups {
		name, progress := setup.Name(), setup.Progress()
		if progress == "" {
			continue
		}
		l.assumed[name] = slices.ContainsFunc(setup.Schemas, setup.Assumes)
		if l.assumed[name] && !known[name] {
			l.Log.Info("assuming that each status write is about the stored generation; if spec changes during a reconcile, readers can pass too early", "resource", name)
		}
		l.metrics.Retrofits.WithLabelValues(name, string(progress)).Set(1)
	}
}
