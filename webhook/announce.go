package webhook

import (
	"context"
	"reflect"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/policies"
)

type enrolmentKey struct {
	resource schema.GroupResource
	policy   string
}

// announce tells the logs and the gauges what is governed, on change and hourly.
// Conforming writes leave no line, so this is the only sign that they were watched.
func (s *server) announce(ctx context.Context) {
	hourly := time.NewTicker(time.Hour)
	defer hourly.Stop()
	var known map[enrolmentKey]policies.Enrolment
	var notices []string
	for {
		repeat := false
		select {
		case <-ctx.Done():
			return
		case <-s.index.Changed:
		case <-hourly.C:
			repeat = true
		}
		snapshot := s.snapshot.Load()
		if snapshot == nil {
			continue
		}
		current := snapshot.Notices()
		for _, notice := range current {
			if _, found := slices.BinarySearch(notices, notice); !found {
				s.Log.Info("warning: " + notice)
			}
		}
		notices, known = current, s.announceEnrolments(snapshot, known, repeat)
	}
}

func (s *server) announceEnrolments(snapshot *policies.Snapshot, known map[enrolmentKey]policies.Enrolment, repeat bool) map[enrolmentKey]policies.Enrolment {
	current := map[enrolmentKey]policies.Enrolment{}
	changed := false
	for _, e := range snapshot.Enrolments() {
		if _, problem := s.index.Graph(e.Resource); problem != nil && !e.Child {
			e.Inactive = append(slices.Clip(e.Inactive), *problem)
		}
		key := enrolmentKey{e.Resource, e.Policy}
		current[key] = e
		differs := !reflect.DeepEqual(known[key], e)
		if changed = changed || differs; differs || repeat {
			s.decisions.Enrolled(e)
		}
		for _, inactive := range e.Inactive {
			if !slices.Contains(known[key].Inactive, inactive) {
				s.Log.Info("a rule is inactive", "resource", e.Resource.String(), "version", inactive.Version,
					"rule", inactive.Rule, "reason", inactive.Reason, "message", inactive.Message)
			}
		}
	}
	for key, e := range known {
		if _, ok := current[key]; !ok {
			changed = true
			s.decisions.Released(e)
		}
	}
	if changed {
		s.metrics.Enrolled.Reset()
		s.metrics.Inactive.Reset()
		for _, e := range current {
			s.metrics.Enrolled.WithLabelValues(e.Policy, string(e.Mode)).Inc()
			for _, inactive := range e.Inactive {
				s.metrics.Inactive.WithLabelValues(e.Resource.String(), inactive.Version, inactive.Rule, inactive.Reason).Set(1)
			}
		}
	}
	return current
}
