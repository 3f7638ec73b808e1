package webhook

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	apiextensions "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset/typed/apiextensions/v1"
	"k8s.io/client-go/dynamic"
	admissionregistration "k8s.io/client-go/kubernetes/typed/admissionregistration/v1"
	coordination "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/rest"

	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/webhook/internal/certs"
	"github.com/statute-dev/statute/webhook/internal/crdwatch"
	"github.com/statute-dev/statute/webhook/internal/decisionlog"
	"github.com/statute-dev/statute/webhook/internal/dependencies"
	"github.com/statute-dev/statute/webhook/internal/leader"
	"github.com/statute-dev/statute/webhook/internal/metrics"
	"github.com/statute-dev/statute/webhook/internal/mirror"
	"github.com/statute-dev/statute/webhook/internal/recorder"
	"github.com/statute-dev/statute/webhook/internal/registration"
	"github.com/statute-dev/statute/webhook/internal/selfcheck"
)

type server struct {
	Options
	crds   *apiextensions.ApiextensionsV1Client
	leases *coordination.CoordinationV1Client

	snapshot   atomic.Pointer[policies.Snapshot]
	index      dependencies.Index
	registered []*registration.Live
	serving    *certs.Serving
	decisions  decisionlog.Log
	metrics    *metrics.Metrics
	recorder   *recorder.Recorder
	draining   atomic.Bool
}

// Run serves until ctx ends, and then drains.
func Run(ctx context.Context, options Options) error {
	if err := options.complete(); err != nil {
		return err
	}
	s := &server{Options: options, metrics: metrics.New(), decisions: decisionlog.New(options.Decisions, options.Config.Hash())}
	if err := s.connect(); err != nil {
		return err
	}
	var err error
	if s.serving, err = certs.Load(s.CertDir); err != nil {
		return err
	}
	if _, err = certs.ReadCA(s.CertDir); err != nil {
		return fmt.Errorf("--cert-dir: %w", err)
	}
	if s.RecordFile != "" {
		if s.recorder, err = recorder.Open(s.RecordFile, s.RecordMaxBytes, s.Log); err != nil {
			return err
		}
		defer func() { _ = s.recorder.Close() }()
	}
	return s.run(ctx)
}

func (s *server) connect() error {
	config := rest.CopyConfig(s.REST)
	// Lists are paged and sequential, and the API server has its own fairness.
	config.QPS, config.WarningHandlerWithContext = -1, rest.NoWarnings{}
	httpClient, err := rest.HTTPClientFor(config)
	if err != nil {
		return err
	}
	if s.crds, err = apiextensions.NewForConfigAndClient(config, httpClient); err != nil {
		return err
	}
	if s.leases, err = coordination.NewForConfigAndClient(config, httpClient); err != nil {
		return err
	}
	if s.index.Client, err = dynamic.NewForConfigAndClient(config, httpClient); err != nil {
		return err
	}
	s.index.Log, s.index.Changed = s.Log, mirror.NewSignal()
	configurations, err := admissionregistration.NewForConfigAndClient(config, httpClient)
	if err != nil || s.RegistrationMode == disabled {
		return err
	}
	for _, phase := range phases() {
		s.registered = append(s.registered, &registration.Live{Client: configurations, Phase: phase, Name: s.Registration.Name})
	}
	return nil
}

func (s *server) run(ctx context.Context) error {
	// What judging needs outlives ctx by the drain. Leading ends with ctx, so
	// that a successor can register at once.
	drained, finish := context.WithCancel(context.WithoutCancel(ctx))
	defer finish()
	group, serving := errgroup.WithContext(drained)
	leading, resign := context.WithCancel(serving)
	defer resign()
	background := func(job func()) { group.Go(func() error { job(); return nil }) }

	if err := s.listen(serving, group); err != nil {
		finish()
		_ = group.Wait()
		return err
	}
	group.Go(func() error { return s.serving.Run(serving, s.Log, s.trusts) })
	background(func() { s.announce(serving) })
	background(func() {
		crdwatch.Run(serving, s.crds.CustomResourceDefinitions(), s.Config, s.Log, func(crds []policies.CRD) {
			snapshot := s.Config.Snapshot(crds, s.Registration.ExcludeNamespaces)
			s.index.Follow(serving, snapshot, crds)
			s.snapshot.Store(snapshot)
			s.index.Changed.Raise()
		})
	})
	for _, live := range s.registered {
		background(func() { live.Follow(serving, s.Log) })
	}
	if s.registered != nil && s.SelfCheckInterval > 0 {
		checker := &selfcheck.Checker{
			Leases: s.leases.RESTClient(), Namespace: s.Namespace, Interval: s.SelfCheckInterval,
			Registered: s.registered, Certificate: s.serving.Current, Log: s.Log, Metrics: s.metrics,
		}
		background(func() { checker.Run(leading) })
	}
	switch {
	case s.RegistrationMode != managed:
	case s.LeaderElect:
		group.Go(func() error { return leader.Run(leading, s.leases, s.Namespace, s.Registration.Name, s.register) })
	default:
		background(func() { s.register(leading) })
	}

	select {
	case <-serving.Done():
	case <-ctx.Done():
		s.Log.Info("draining", "delay", s.ShutdownDelay.String())
		s.draining.Store(true)
		resign()
		time.Sleep(s.ShutdownDelay)
		finish()
	}
	return group.Wait()
}

func (s *server) register(ctx context.Context) {
	s.metrics.Leader.Set(1)
	defer s.metrics.Leader.Set(0)
	var wg sync.WaitGroup
	for _, live := range s.registered {
		registrar := &registration.Registrar{
			Builder: s.Registration.builder(live.Phase, nil), Live: live, CertDir: s.CertDir,
			Snapshot: s.snapshot.Load, Log: s.Log, Metrics: s.metrics,
		}
		wg.Go(func() { registrar.Run(ctx) })
	}
	wg.Wait()
}

func (s *server) trusts() []certs.Trust {
	var trusts []certs.Trust
	for _, live := range s.registered {
		if state := live.State(); state != nil && state.Trust != nil {
			trusts = append(trusts, *state.Trust)
		}
	}
	return trusts
}
