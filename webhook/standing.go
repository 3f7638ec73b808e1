package webhook

import (
	"cmp"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/webhook/decisionlog"
	"github.com/statute-dev/statute/webhook/pipeline"
	"github.com/statute-dev/statute/webhook/registration"
)

// standing is how the stored webhooks compare with those that one snapshot calls for.
type standing struct {
	snapshot *pipeline.Snapshot
	phases   map[policies.Phase]comparison
}

type comparison struct {
	stored, wanted *registration.Stored
	registration.Drift
}

// isStale is also true until the latest snapshot and webhooks have been compared, since a request must not wait for that.
func (s *server) isStale(phase policies.Phase) bool {
	last := s.standing.Load()
	live := s.live(phase)
	return last == nil || last.snapshot != s.snapshot.Load() || last.phases[phase].stored != live.Stored() || last.phases[phase].Stale
}

// compare builds the wanted webhooks only if something has changed.
func (s *server) compare(snapshot *pipeline.Snapshot) *standing {
	last := cmp.Or(s.standing.Load(), &standing{})
	next := &standing{snapshot, map[policies.Phase]comparison{}}
	for _, live := range s.registered {
		c, stored := last.phases[live.Phase], live.Stored()
		switch {
		case stored == nil || stored.Trust == nil:
			c = comparison{stored: stored, Drift: registration.Drift{Stale: true}}
		case last.snapshot != snapshot || c.stored != stored:
			// The CA and the token count towards the size at which match conditions are given up.
			builder := s.Registration.builder(live.Phase, stored.Trust.CABundle)
			builder.Endpoint.Token = string(stored.UID)
			config, _ := builder.Build(snapshot.Routes())
			c = comparison{stored: stored, wanted: registration.Wanted(config)}
			c.Drift = stored.DriftFrom(c.wanted)
		}
		next.phases[live.Phase] = c
	}
	s.standing.Store(next)
	return next
}

// maxUnsent keeps a line short. With more, the replica reports nothing as active.
const maxUnsent = 40

// activity says what is active, as far as the registered webhooks go.
func (s *standing) activity() decisionlog.Activity {
	unsent := sets.New[string]()
	for _, c := range s.phases {
		if c.wanted == nil {
			return decisionlog.Activity{Reason: "unregistered"}
		}
		for resource := range c.Unsent {
			unsent.Insert(resource.String())
		}
	}
	if len(unsent) > maxUnsent {
		return decisionlog.Activity{Reason: "stale-entries"}
	}
	return decisionlog.Activity{Stale: sets.List(unsent)}
}
