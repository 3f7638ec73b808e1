package policies

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/summary"
)

// dialects returns the config's, in the order of their names.
func (c *Config) dialects() []health.Named {
	var all []health.Named
	for _, name := range slices.Sorted(maps.Keys(c.file.Dialects)) {
		all = append(all, health.Named{Name: name, Dialect: new(c.file.Dialects[name])})
	}
	return all
}

// vocabularyOf counts only the words that a user has added. Removing one changes what is denied, and not how a status is read.
func (c *Config) vocabularyOf(p *policy) health.Vocabulary {
	own, given := p.rules.ObservedGeneration.Vocabulary(), c.operatorNamed(p.preset).rules.ObservedGeneration.Vocabulary()
	usual := c.operatorNamed("").rules.ObservedGeneration.Vocabulary()
	beyond := func(words []string, known ...[]string) []string {
		return sets.List(sets.New(words...).Delete(slices.Concat(known...)...))
	}
	return health.Vocabulary{
		Dialects:   c.ownDialects,
		ReadyTypes: slices.Concat(given.Ready, beyond(own.Ready, given.Ready)),
		Added: health.Added{
			Ready:  beyond(own.Ready, given.Ready, usual.Ready),
			Alarms: beyond(own.Alarms, given.Alarms, usual.Alarms),
			Phases: beyond(own.Phases, given.Phases, usual.Phases),
		},
	}
}

// kindReader is the reader of a CRD's objects, as far as its schema has no say.
func (g governed) kindReader() health.Reader {
	return health.NewReader(g.kind(), g.policy.vocabulary())
}

func (crd CRD) kind() health.Kind {
	return health.Kind{Group: crd.Group, Name: crd.Kind, Categories: crd.categories}
}

func (g governed) reader(v summary.Version) health.Reader {
	r := g.kindReader()
	r.Initial, r.Schema = v.Initial, v.Health
	if v.Known {
		r.CanHold = v.CanHold
	}
	r.Top = health.Top{Placeholder: v.Retrofit.Marked, Stamped: v.Retrofit.Added.Slot, Assumed: g.assumes(v)}
	return r
}

// Reader reads the objects of one version.
func (i Inspector) Reader(version string) health.Reader {
	return i.crd.reader(i.crd.Version(version))
}

// Suggest returns a config with the start of a dialect for an unclear object, or "" if none could help.
func (i Inspector) Suggest(version string, object map[string]any) string {
	return i.Reader(version).Suggest(i.crd.Plural, i.crd.kind(), object)
}
