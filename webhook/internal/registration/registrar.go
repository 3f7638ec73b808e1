package registration

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/webhook/internal/certs"
	"github.com/statute-dev/statute/webhook/internal/metrics"
)

const (
	// tick is also the debounce. A snapshot is registered once it has stood for
	// one tick, by when the other replicas have it too.
	tick = 200 * time.Millisecond
	// maxWait ends the debounce while CRDs keep changing.
	maxWait = time.Second
	// retryDelay also slows a fight with something else that edits the entries.
	retryDelay = 2 * time.Second
	timeout    = 30 * time.Second
)

// Registrar keeps one phase's entries registered. It patches the configuration
// and never creates it, so that deleting it is an emergency stop.
type Registrar struct {
	Builder  Builder
	Live     *Live
	CertDir  string
	Snapshot func() *policies.Snapshot
	Log      logr.Logger
	Metrics  *metrics.Metrics

	bundler certs.Bundler
	// done is what the last successful apply was made from and resulted in.
	done struct {
		snapshot *policies.Snapshot
		bundle   []byte
		data     []byte
		state    State
		at       time.Time
	}
}

// Run registers until ctx ends.
func (r *Registrar) Run(ctx context.Context) {
	phase := string(r.Builder.Phase)
	log := r.Log.WithValues("phase", phase, "configuration", r.Live.Name)
	failures := r.Metrics.RegistrationErrors.WithLabelValues(phase)
	defer r.Metrics.Entries.DeleteLabelValues(phase)
	defer r.Metrics.Coarse.DeleteLabelValues(phase)
	// Another leader may have registered another config since this one last led.
	r.done.snapshot, r.done.data = nil, nil

	var seen *policies.Snapshot
	var lastProblem string
	settled, delay := time.Now(), tick
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(delay):
		}
		snapshot := r.Snapshot()
		if delay = tick; snapshot == nil || snapshot != seen && time.Since(settled) < maxWait {
			seen = snapshot
			continue
		}
		seen = snapshot
		err := r.sync(ctx, log, snapshot)
		if settled = time.Now(); err == nil || ctx.Err() != nil {
			lastProblem = ""
			continue
		}
		failures.Inc()
		if delay = retryDelay; err.Error() != lastProblem {
			lastProblem = err.Error()
			log.Error(err, "cannot register; retrying")
		}
	}
}

func (r *Registrar) sync(ctx context.Context, log logr.Logger, snapshot *policies.Snapshot) error {
	state := r.Live.State()
	if state == nil {
		if r.Live.listed.Load() {
			return errors.New("the configuration does not exist, and Statute never creates it; install the chart, or create it without webhooks")
		}
		return nil
	}
	ca, err := certs.ReadCA(r.CertDir)
	if err != nil {
		return err
	}
	var registered []byte
	if state.Trust != nil {
		registered = state.Trust.CABundle
	}
	bundle := r.bundler.Bundle(ca, registered, time.Now())
	// A lower generation only means that the watch has not shown our own apply yet.
	drifted := state.UID != r.done.state.UID || state.Generation > r.done.state.Generation && time.Since(r.done.at) > retryDelay
	if !drifted && snapshot == r.done.snapshot && bytes.Equal(bundle, r.done.bundle) {
		return nil
	}

	r.Builder.Endpoint.CABundle = bundle
	config, unfiltered := r.Builder.Build(snapshot, snapshot.Routes())
	// With a UID, the apply fails instead of creating an object that has just been deleted.
	config.Metadata.UID = state.UID
	data, err := json.Marshal(config)
	if err != nil {
		return err
	}
	if drifted || !bytes.Equal(data, r.done.data) {
		ctx, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		stored, err := r.Live.apply(ctx, data, nil)
		if apierrors.IsInvalid(err) && r.isolate(ctx, log, config) {
			return nil
		}
		if err != nil {
			return err
		}
		r.done.data, r.done.state, r.done.at = data, *stateOf(stored), time.Now()
		log.Info("registered", "entries", len(config.Webhooks), "bytes", len(data), "config", snapshot.Config().Hash())
		if len(unfiltered) > 0 {
			log.Info("some filters did not fit; these resources are sent unfiltered and fail open", "resources", unfiltered)
		}
	}
	r.done.snapshot, r.done.bundle = snapshot, bundle
	r.Metrics.Entries.WithLabelValues(string(r.Builder.Phase)).Set(float64(len(config.Webhooks)))
	r.Metrics.Coarse.WithLabelValues(string(r.Builder.Phase)).Set(float64(len(unfiltered)))
	return nil
}

// isolate finds the entries that the API server refuses by trying each alone,
// so that the next build can do without them. It reports whether it found a new one.
func (r *Registrar) isolate(ctx context.Context, log logr.Logger, config Configuration) bool {
	var refused []string
	for _, entry := range config.Webhooks {
		alone := config
		alone.Webhooks = []Entry{entry}
		data, err := json.Marshal(alone)
		if err == nil {
			_, err = r.Live.apply(ctx, data, []string{metav1.DryRunAll})
		}
		if !apierrors.IsInvalid(err) || r.Builder.Rejected[entry.Name] {
			continue
		}
		if entry.Name == probeName {
			// The fault is in what all entries share.
			return false
		}
		log.Error(err, "the API server refuses an entry", "entry", entry.Name)
		refused = append(refused, entry.Name)
	}
	if r.Builder.Rejected == nil {
		r.Builder.Rejected = map[string]bool{}
	}
	for _, name := range refused {
		r.Builder.Rejected[name] = true
		r.Metrics.RegistrationErrors.WithLabelValues(string(r.Builder.Phase)).Inc()
	}
	return refused != nil
}
