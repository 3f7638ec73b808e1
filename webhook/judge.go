package webhook

import (
	"errors"
	"strconv"
	"time"

	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/webhook/internal/review"
)

var errNotReady = errors.New("the CRDs have not been listed yet")

func (s *server) handler(phase policies.Phase) review.Handler {
	for _, failure := range review.Failures() {
		s.metrics.ReviewErrors.WithLabelValues(string(failure))
	}
	return review.Handler{
		Judge: func(r review.Request, body []byte, received time.Time) (policies.Decision, error) {
			snapshot := s.snapshot.Load()
			if snapshot == nil {
				return policies.Decision{}, errNotReady
			}
			r.Dependencies, _ = s.index.Graph(r.Resource.GroupResource())
			decision := snapshot.Evaluate(phase, r.Change)
			s.decisions.Admission(phase, r, decision)
			s.count(phase, snapshot, r.Change, decision)
			s.metrics.Duration.WithLabelValues(string(phase)).Observe(time.Since(received).Seconds())
			if s.recorder != nil && phase == policies.Validating {
				s.recorder.Record(r.Resource.GroupResource(), body)
			}
			return decision, nil
		},
		Failed: func(failure review.Failure, err error) {
			s.metrics.ReviewErrors.WithLabelValues(string(failure)).Inc()
			s.Log.Error(err, "cannot judge a review", "phase", phase, "reason", failure)
		},
	}
}

func (s *server) count(phase policies.Phase, snapshot *policies.Snapshot, c policies.Change, d policies.Decision) {
	// Whoever reaches the port chooses the request's text, which must not become label values.
	resource, subresource := "unknown", ""
	if snapshot.Governs(c) {
		resource, subresource = c.Resource.GroupResource().String(), c.Subresource
	}
	s.metrics.Decisions.WithLabelValues(string(phase), resource, subresource, string(d.Verdict())).Inc()
	for _, f := range d.Findings {
		s.metrics.Findings.WithLabelValues(resource, f.Check, string(f.Action)).Inc()
	}
	for _, e := range d.Edits {
		s.metrics.Edits.WithLabelValues(resource, e.Rule, strconv.FormatBool(e.Applied)).Inc()
	}
}
