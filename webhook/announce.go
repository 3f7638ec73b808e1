package webhook

import (
	"context"
	"time"

	"github.com/statute-dev/statute/policies"
)

// announce tells the logs and the gauges what Statute is doing, on each change and hourly, until ctx ends.
// Conforming writes leave no line, so this is the only sign that they were watched.
func (s *server) announce(ctx context.Context) {
	defer s.decisions.Stopped()
	hourly := time.NewTicker(time.Hour)
	defer hourly.Stop()
	drift := &driftMonitor{server: s, staleSince: map[policies.Phase]time.Time{}}
	enrolments := &enrolmentLogger{server: s, repeatsAll: true}
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.changed:
		case <-drift.again:
		case <-hourly.C:
			enrolments.repeatsAll = true
		}
		// Drift goes first, so that no earlier self-check line counts for a resource that is only now enrolled.
		if snapshot := drift.check(); snapshot != nil {
			enrolments.log(snapshot)
		}
	}
}
