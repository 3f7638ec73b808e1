package webhook

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	apiextensions "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset/typed/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/client-go/dynamic"
	authorization "k8s.io/client-go/kubernetes/typed/authorization/v1"
	coordination "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/rest"

	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/mirror"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/retrofit/repair"
	"github.com/statute-dev/statute/webhook/certs"
	"github.com/statute-dev/statute/webhook/crdwatch"
	"github.com/statute-dev/statute/webhook/decisionlog"
	"github.com/statute-dev/statute/webhook/dependencies"
	"github.com/statute-dev/statute/webhook/leader"
	"github.com/statute-dev/statute/webhook/metrics"
	"github.com/statute-dev/statute/webhook/pipeline"
	"github.com/statute-dev/statute/webhook/recorder"
	"github.com/statute-dev/statute/webhook/registration"
	"github.com/statute-dev/statute/webhook/review"
)

type server struct {
	Options
	crds    *apiextensions.ApiextensionsV1Client
	leases  *coordination.CoordinationV1Client
	objects dynamic.Interface

	snapshot   atomic.Pointer[pipeline.Snapshot]
	index      dependencies.Index
	registered []*registration.Live
	serving    *certs.Serving
	decisions  decisionlog.Log
	queue      *decisionlog.Queue
	metrics    *metrics.Metrics
	recorder   *recorder.Recorder
	draining   atomic.Bool
	budget     *review.Budget
	rights     repair.Rights
	standing   atomic.Pointer[standing]
	probe      atomic.Pointer[probe]
	// changed wakes the announcer, and recheck the self-check.
	changed, recheck mirror.Signal
	// logging is held while a failed review is being logged.
	logging sync.Mutex
}

// ErrInterrupted makes Run do without the ShutdownDelay, if it is the cause with which the context ends.
var ErrInterrupted = errors.New("interrupted")

// Run serves until ctx ends, and then drains.
func Run(ctx context.Context, options Options) error {
	if err := options.complete(); err != nil {
		return err
	}
	s := &server{Options: options, metrics: metrics.New(), budget: review.NewBudget(), changed: mirror.NewSignal(), recheck: mirror.NewSignal()}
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
	defer s.startLog()()
	return s.run(ctx)
}

// lastLines is how long an exit waits for a decision log that may be stuck.
const lastLines = 2 * time.Second

func (s *server) startLog() (stop func()) {
	s.queue = decisionlog.NewQueue(s.Decisions, s.Config.Hash, s.metrics.Dropped)
	s.decisions = decisionlog.New(s.queue, s.Config.Hash).Of(string(uuid.NewUUID())[:13])
	ctx, cancel := context.WithCancel(context.Background())
	flushed := make(chan struct{})
	go func() {
		defer close(flushed)
		s.queue.Run(ctx)
	}()
	return func() {
		cancel()
		select {
		case <-flushed:
		case <-time.After(lastLines):
		}
	}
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
	if s.objects, err = dynamic.NewForConfigAndClient(config, httpClient); err != nil {
		return err
	}
	authorizer, err := authorization.NewForConfigAndClient(config, httpClient)
	if err != nil {
		return err
	}
	s.rights = repair.Rights{Client: authorizer.RESTClient()}
	s.index.Lister = s.crds.RESTClient()
	s.index.Log = s.Log
	s.index.Changed = s.changed
	for _, phase := range policies.Phases() {
		s.registered = append(s.registered, &registration.Live{Client: s.objects, Phase: phase, Name: s.Registration.Name})
	}
	return nil
}

func (s *server) run(ctx context.Context) error {
	// What evaluating needs outlives ctx by the drain. Leading ends with ctx, so
	// that a successor can register at once.
	drained, finish := context.WithCancel(context.WithoutCancel(ctx))
	defer finish()
	group, serving := errgroup.WithContext(drained)
	leading, resign := context.WithCancel(serving)
	defer resign()

	if err := s.listen(serving, group); err != nil {
		finish()
		_ = group.Wait()
		return err
	}
	group.Go(func() error { return s.serving.Run(serving, s.Log, s.trusts) })
	if s.RegistrationMode == disabled {
		s.snapshot.Store(pipeline.New(s.Config, nil, nil))
		s.decisions.SelfCheck(decisionlog.Activity{Reason: "disabled"})
	} else {
		s.start(serving, leading, group)
	}

	select {
	case <-serving.Done():
	case <-ctx.Done():
		if errors.Is(context.Cause(ctx), ErrInterrupted) {
			s.ShutdownDelay = 0
		}
		s.Log.Info("draining", "delay", s.ShutdownDelay.String())
		s.draining.Store(true)
		// If this was the last replica, the Service is about to lead nowhere.
		s.recheck.Raise()
		resign()
		time.Sleep(s.ShutdownDelay)
		finish()
	}
	return group.Wait()
}

// start runs what a server that evaluates needs.
func (s *server) start(serving, leading context.Context, group *errgroup.Group) {
	background := func(ctx context.Context, job func(context.Context)) {
		group.Go(func() error {
			job(ctx)
			return nil
		})
	}
	background(serving, s.announce)
	background(serving, s.followCRDs)
	for _, live := range s.registered {
		background(serving, func(ctx context.Context) {
			live.Follow(ctx, s.index.Lister, s.Log, func() {
				s.changed.Raise()
				s.recheck.Raise()
			})
		})
	}
	if s.SelfCheckInterval > 0 {
		background(serving, s.selfCheck)
	} else {
		s.Log.Info("warning: with --self-check-interval=0, `statute report` counts no time as watched")
	}
	if s.LeaderElect {
		group.Go(func() error { return leader.Run(leading, s.leases, s.Namespace, s.Registration.Name, s.lead) })
	} else {
		background(leading, s.lead)
	}
}

func (s *server) followCRDs(ctx context.Context) {
	crdwatch.Run(ctx, s.crds, s.Config, s.Log, func(parsed *config.Config, crds []config.Resource) {
		snapshot := pipeline.New(parsed, crds, s.Registration.ExcludeNamespaces)
		snapshot.CheckRights = s.rights.Check
		s.index.Follow(ctx, snapshot.Snapshot)
		s.snapshot.Store(snapshot)
		s.changed.Raise()
	})
}

func (s *server) trusts() []certs.Trust {
	var trusts []certs.Trust
	for _, live := range s.registered {
		if state := live.Stored(); state != nil && state.Trust != nil {
			trusts = append(trusts, *state.Trust)
		}
	}
	return trusts
}
