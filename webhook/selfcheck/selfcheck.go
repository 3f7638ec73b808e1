// Package selfcheck notices when the API server cannot use the webhook.
// Webhooks with failurePolicy Ignore, and so all edits, would fail in silence.
package selfcheck

import (
	"context"
	"crypto/tls"
	"errors"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/statute-dev/statute/internal/mirror"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/webhook/metrics"
	"github.com/statute-dev/statute/webhook/registration"
)

// Checker probes again and again.
type Checker struct {
	Probe Probe
	// Again asks for a few probes in quick succession, and Done is told whether each one reached a replica.
	Again       mirror.Signal
	Done        func(reached bool)
	Interval    time.Duration
	Registered  []*registration.Live
	Certificate func() *tls.Certificate
	Log         logr.Logger
	Metrics     *metrics.Metrics

	// failures counts the failed checks in a row, by subject and phase.
	failures map[subject]int
}

type subject struct {
	what  string
	phase policies.Phase
}

const (
	// patience is how many checks in a row must fail. A start has one or two that do.
	patience   = 3
	retryDelay = 2 * time.Second
	settling   = 100 * time.Millisecond
)

// Run checks until ctx ends.
func (c *Checker) Run(ctx context.Context) {
	c.failures = map[subject]int{}
	hurried := patience
	for delay := retryDelay; ; {
		select {
		case <-ctx.Done():
			return
		case <-c.Again:
			// The API server takes a moment to heed new webhooks.
			hurried, delay = patience, min(delay, settling)
			continue
		case <-time.After(min(delay, c.Interval)):
		}
		answer, err := c.Probe.Send(ctx)
		if ctx.Err() != nil {
			return
		}
		reached, unsure := c.evaluate(answer, err)
		c.Done(reached)
		hurried = max(0, hurried-1)
		delay = c.Interval
		if unsure || hurried > 0 {
			delay = retryDelay
		}
	}
}

// evaluate also reports whether a failure is yet to be confirmed.
func (c *Checker) evaluate(answer Answer, err error) (reached, unsure bool) {
	reached = true
	for _, live := range c.Registered {
		reach := err
		if reach == nil && !answer.Reached(live.Phase) {
			reach = errors.New("the self-check was not answered; run `statute doctor`")
		}
		reached = reached && reach == nil
		unsure = c.note(c.Metrics.Reachable, live.Phase, reach, "the API server cannot reach the webhook", "the API server reaches the webhook again") || unsure
		if state := live.Stored(); state != nil && state.Trust != nil {
			unsure = c.note(c.Metrics.CAVerifies, live.Phase, state.Trust.Verify(c.Certificate()),
				"the registered CA does not verify the served certificate", "the registered CA verifies the served certificate again") || unsure
		}
	}
	return reached, unsure
}

// note logs changes only. It reports whether a failure is yet to be confirmed.
func (c *Checker) note(gauge *prometheus.GaugeVec, phase policies.Phase, err error, broken, mended string) bool {
	key := subject{broken, phase}
	if err == nil {
		if c.failures[key] >= patience {
			c.Log.Info(mended, "phase", phase)
		}
		c.failures[key] = 0
		gauge.WithLabelValues(string(phase)).Set(1)
		return false
	}
	c.failures[key]++
	if c.failures[key] == patience {
		c.Log.Error(err, broken, "phase", phase)
		gauge.WithLabelValues(string(phase)).Set(0)
	}
	return c.failures[key] < patience
}
