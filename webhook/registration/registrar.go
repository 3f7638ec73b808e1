package registration

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"maps"
	"time"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/statute-dev/statute/policies/filters"
	"github.com/statute-dev/statute/webhook/certs"
	"github.com/statute-dev/statute/webhook/metrics"
	"github.com/statute-dev/statute/webhook/pipeline"
)

const (
	// tick is also the debounce. A snapshot is registered once it has stood for
	// one tick, by when the other replicas have it too.
	tick = 100 * time.Millisecond
	// maxWait ends the debounce while CRDs keep changing.
	maxWait = time.Second
	// retryDelay also slows a fight with something else that edits the webhooks.
	retryDelay = 2 * time.Second
	timeout    = 30 * time.Second
)

// ErrAbsent means that there is no configuration to fill in.
var ErrAbsent = errors.New("the configuration does not exist, and Statute never creates it; install the chart, or create it without webhooks")

// Registrar keeps one phase's webhooks registered. It patches the configuration
// and never creates it, so that deleting it is an emergency stop.
type Registrar struct {
	Builder  Builder
	Live     *Live
	CertDir  string
	Snapshot func() *pipeline.Snapshot
	Log      logr.Logger
	Metrics  *metrics.Metrics

	bundler   certs.Bundler
	done      registered
	refused   []filters.Route
	refusedAt time.Time
}

// registered is what the last successful patch was made from and resulted in.
type registered struct {
	snapshot *pipeline.Snapshot
	bundle   []byte
	webhooks [sha256.Size]byte
	state    Stored
	at       time.Time
}

// Run registers until ctx ends.
func (r *Registrar) Run(ctx context.Context) {
	phase := string(r.Builder.Phase)
	log := r.Log.WithValues("phase", phase, "configuration", r.Live.Name)
	failures := r.Metrics.RegistrationErrors.WithLabelValues(phase)
	defer r.Metrics.Entries.DeleteLabelValues(phase)
	defer r.Metrics.Coarse.DeleteLabelValues(phase)

	var seen *pipeline.Snapshot
	var lastProblem string
	settled, delay := time.Now(), tick
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(delay):
		}
		delay = tick
		snapshot := r.Snapshot()
		isFresh := snapshot != seen
		seen = snapshot
		if snapshot == nil || isFresh && time.Since(settled) < maxWait {
			continue
		}
		err := r.sync(ctx, log, snapshot)
		settled = time.Now()
		// After a conflict, the watch is about to show what has changed.
		if err == nil || ctx.Err() != nil || apierrors.IsConflict(err) {
			lastProblem = ""
			continue
		}
		failures.Inc()
		delay = retryDelay
		if err.Error() != lastProblem {
			lastProblem = err.Error()
			log.Error(err, "cannot register; retrying")
		}
	}
}

func (r *Registrar) sync(ctx context.Context, log logr.Logger, snapshot *pipeline.Snapshot) error {
	state := r.Live.Stored()
	switch {
	case state == nil && r.Live.listed.Load():
		return ErrAbsent
	case state == nil:
		return nil
	case state.UID == r.done.state.UID && state.Generation < r.done.state.Generation:
		// The watch has not shown our own patch yet.
		state = &r.done.state
	}
	ca, err := certs.ReadCA(r.CertDir)
	if err != nil {
		return err
	}
	bundle := r.bundler.Bundle(ca, cmp.Or(state.Trust, &certs.Trust{}).CABundle, time.Now())
	drifted := state.UID != r.done.state.UID || state.Generation > r.done.state.Generation && time.Since(r.done.at) > retryDelay
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	if r.retryRefused(ctx, state) {
		r.done.snapshot = nil
	}
	if !drifted && snapshot == r.done.snapshot && bytes.Equal(bundle, r.done.bundle) {
		return nil
	}

	r.Builder.Endpoint.CABundle = bundle
	r.Builder.Endpoint.Token = string(state.UID)
	routes := r.allowed(snapshot.Routes())
	config, unfiltered := r.Builder.Build(routes)
	state.KeepPlatforms(config)
	data, err := json.Marshal(config)
	if err != nil {
		return err
	}
	if webhooks := sha256.Sum256(data); drifted || webhooks != r.done.webhooks {
		stored, err := r.Live.Replace(ctx, state, config.Webhooks)
		if apierrors.IsInvalid(err) && r.isolate(ctx, log, state, config) || apierrors.IsForbidden(err) && r.leaveOutRefused(ctx, log, state, routes, err) {
			return nil
		}
		if err != nil {
			return err
		}
		r.done = registered{webhooks: webhooks, state: *stored, at: time.Now()}
		log.Info("registered", "entries", len(config.Webhooks), "bytes", len(data), "config", snapshot.Config.Hash)
		if len(unfiltered) > 0 {
			log.Info("some match conditions did not fit; these resources are sent every time, and fail open", "resources", unfiltered)
		}
	}
	r.done.snapshot, r.done.bundle = snapshot, bundle
	r.Metrics.Entries.WithLabelValues(string(r.Builder.Phase)).Set(float64(len(config.Webhooks)))
	r.Metrics.Coarse.WithLabelValues(string(r.Builder.Phase)).Set(float64(len(unfiltered)))
	return nil
}

// isolate finds the match conditions that the API server refuses by trying each webhook alone,
// so that the next build can do without them. It reports whether it found a new one.
func (r *Registrar) isolate(ctx context.Context, log logr.Logger, state *Stored, config Configuration) bool {
	refused := map[string]bool{}
	for _, webhook := range config.Webhooks {
		_, err := r.Live.Replace(ctx, state, []Webhook{webhook}, metav1.DryRunAll)
		if !apierrors.IsInvalid(err) {
			continue
		}
		if webhook.MatchConditions == nil {
			// The problem is in what all webhooks share.
			return false
		}
		log.Error(err, "the API server refuses a webhook", "entry", webhook.Name)
		refused[webhook.MatchConditions[0].Expression] = true
	}
	r.Metrics.RegistrationErrors.WithLabelValues(string(r.Builder.Phase)).Add(float64(len(refused)))
	found := len(refused) > 0
	maps.Copy(refused, r.Builder.Rejected)
	r.Builder.Rejected = refused
	return found
}
