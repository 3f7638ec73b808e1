package webhook

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/webhook/pipeline"
	"github.com/statute-dev/statute/webhook/registration"
	"github.com/statute-dev/statute/webhook/review"
)

var errNotReady = errors.New("the CRDs have not been listed yet")

// evaluator is how one path evaluates.
type evaluator func(*pipeline.Snapshot, check.Request) policies.Decision

func inPhase(phase policies.Phase) evaluator {
	return func(s *pipeline.Snapshot, c check.Request) policies.Decision { return s.Decide(phase, c) }
}

// handler evaluates, logs and counts the requests of one path.
func (s *server) handler(phase policies.Phase, evaluate evaluator, token string) review.Handler {
	if s.RegistrationMode == disabled {
		// A GitOps tool that does not prune leaves the webhooks in place.
		evaluate = func(*pipeline.Snapshot, check.Request) policies.Decision { return policies.Decision{} }
	}
	return func(r review.Request) (admission.Response, error) {
		snapshot := s.snapshot.Load()
		if snapshot == nil {
			return admission.Response{}, review.NotReady.Because(errNotReady)
		}
		r.Dependencies, _ = s.index.Graph(r.Resource.GroupResource())
		r.Unverified = !s.live(phase).Expects(token)
		decision := evaluate(snapshot, r.Request)
		s.decisions.Admission(phase, r, decision)
		s.count(phase, snapshot, r.Request, decision)
		if s.recorder != nil && phase == policies.Validating && !r.Unverified {
			s.recorder.Record(r.Review())
		}
		return review.Respond(decision)
	}
}

func (s *server) endpoint(phase policies.Phase, handler review.Handler) review.Endpoint {
	return review.Endpoint{
		Handler:  handler,
		Budget:   s.budget,
		Answered: func(took time.Duration) { s.metrics.Duration.WithLabelValues(string(phase)).Observe(took.Seconds()) },
		Failed: func(failure review.Failure, cause string) {
			s.metrics.ReviewErrors.WithLabelValues(string(failure)).Inc()
			// The metric has them all. One at a time is logged, and no review waits for that.
			if s.logging.TryLock() {
				go func() {
					defer s.logging.Unlock()
					s.Log.Error(fmt.Errorf("%.4096s", cause), "cannot evaluate a review", "phase", phase, "reason", failure)
				}()
			}
		},
	}
}

func (s *server) count(phase policies.Phase, snapshot *pipeline.Snapshot, c check.Request, d policies.Decision) {
	// Whoever reaches the port chooses the request's text, which must not become label values.
	resource, subresource := "unknown", ""
	if snapshot.Knows(c) {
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

func (s *server) live(phase policies.Phase) *registration.Live {
	return s.registered[slices.Index(policies.Phases(), phase)]
}
