package config

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/status"
)

// Health returns the reader of one version's objects. For a version that the CRD lacks, the schema has no say.
func (r Resource) Health(version string) health.Reader {
	v := r.Version(version)
	reader := health.NewReader(health.Kind{Group: r.Group, Name: r.Kind, Categories: r.Categories}, r.Policy.words())
	reader.Initial, reader.Schema = v.Initial, v.Health
	if v.Known {
		reader.CanHold = v.CanHold
	}
	reader.Observed = health.Observed{Zero: v.Retrofit.IsRecorded, IsStatutes: v.Retrofit.Added.Observed, Assumed: r.Retrofit().Assumes(v)}
	return reader
}

// vocabularyOf counts only the words that a user has added. Removing one changes what is denied, and not how a status is read.
func (c *Config) vocabularyOf(p PolicySpec) health.Vocabulary {
	vocabulary := func(p PolicySpec) status.Vocabulary { return p.Rules.ObservedGeneration.Vocabulary() }
	own, preset, usual := vocabulary(p), vocabulary(p.Preset.Spec()), vocabulary(Preset("").Spec())
	beyond := func(words []string, known ...[]string) []string {
		return sets.List(sets.New(words...).Delete(slices.Concat(known...)...))
	}
	var dialects []health.Named
	for _, name := range slices.Sorted(maps.Keys(c.Dialects)) {
		dialects = append(dialects, health.Named{Name: name, Dialect: new(c.Dialects[name])})
	}
	return health.Vocabulary{
		Dialects:   dialects,
		ReadyTypes: slices.Concat(preset.Ready, beyond(own.Ready, preset.Ready)),
		Added: health.Added{
			Ready:  beyond(own.Ready, preset.Ready, usual.Ready),
			Alarms: beyond(own.Alarms, preset.Alarms, usual.Alarms),
			Phases: beyond(own.Phases, preset.Phases, usual.Phases),
		},
	}
}
