package webhook

import (
	"context"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/policies/filters"
	"github.com/statute-dev/statute/retrofit"
	"github.com/statute-dev/statute/retrofit/repair"
	"github.com/statute-dev/statute/webhook/registration"
	"github.com/statute-dev/statute/webhook/selfcheck"
)

// lead does what only one replica should: it registers, and repairs missed writes.
func (s *server) lead(ctx context.Context) {
	var wg sync.WaitGroup
	defer wg.Wait()
	repairer := &repair.Repairer{
		Objects: s.objects,
		Lister:  s.index.Lister,
		Rights:  s.rights,
		Sends:   s.sendsToRetrofit,
		Setups:  s.setups,
		Log:     s.Log,
		Metrics: s.metrics.Metrics,
	}
	wg.Go(func() { repairer.Run(ctx) })
	if s.RegistrationMode == managed {
		s.register(ctx)
	}
}

func (s *server) setups() *[]retrofit.Setup {
	if snapshot := s.snapshot.Load(); snapshot != nil {
		return &snapshot.Setups
	}
	return nil
}

func (s *server) sendsToRetrofit(resource schema.GroupResource) bool {
	state := s.registered[0].Stored()
	return state != nil && state.Retrofitted[resource]
}

// retrofitted names the CRDs that are retrofitted.
func (s *server) retrofitted() []string {
	snapshot := s.snapshot.Load()
	if snapshot == nil {
		return nil
	}
	var names []string
	for _, r := range snapshot.Resources {
		if r.IsRetrofitted() {
			names = append(names, r.Name())
		}
	}
	return names
}

func (s *server) register(ctx context.Context) {
	s.metrics.Leader.Set(1)
	defer s.metrics.Leader.Set(0)
	var wg sync.WaitGroup
	for _, live := range s.registered {
		registrar := &registration.Registrar{
			Builder:  s.Registration.builder(live.Phase, nil),
			Live:     live,
			CertDir:  s.CertDir,
			Snapshot: s.snapshot.Load,
			Log:      s.Log,
			Metrics:  s.metrics,
		}
		wg.Go(func() { registrar.Run(ctx) })
	}
	wg.Wait()
}

func (s *server) selfCheck(ctx context.Context) {
	checker := &selfcheck.Checker{
		Probe: selfcheck.Probe{Client: s.index.Lister, Namespace: s.Namespace, Name: s.Registration.Name},
		Again: s.recheck,
		Done: func(reached bool) {
			s.probe.Store(&probe{reached, time.Now()})
			s.changed.Raise()
		},
		Interval:    s.SelfCheckInterval,
		Registered:  s.registered,
		Certificate: s.serving.Current,
		Log:         s.Log,
		Metrics:     s.metrics,
	}
	if slices.Contains(filters.SystemNamespaces(), s.Namespace) {
		// No webhook reaches a Lease there.
		checker.Probe.Namespace = metav1.NamespaceDefault
	}
	checker.Run(ctx)
}
