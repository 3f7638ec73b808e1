package config

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/format"
)

// DefaultsName stands for the defaults where a policy's name would.
const DefaultsName = "defaults"

// distinctName keeps a policy that is named like the defaults apart from them, in logs and metrics.
func distinctName(name string) string {
	if strings.ReplaceAll(name, "policies.", "") == DefaultsName {
		return "policies." + name
	}
	return name
}

// Policy is one of the config's. Its Contact and Exempt include those for all policies.
type Policy struct {
	PolicySpec
	Name string
	// Excuses are the exceptions that have not ended: its own and those for all policies, with the lowest mode first.
	Excuses []NamedException

	words func() health.Vocabulary
	// variants has the policy once more for each resource that reads another request key than its preset's.
	variants map[string]*Policy
}

func (c *Config) newPolicy(name string, spec PolicySpec) *Policy {
	spec.Contact = cmp.Or(spec.Contact, c.Contact)
	spec.Exempt = c.Exempt.With(spec.Exempt)
	p := &Policy{PolicySpec: spec, Name: name, variants: map[string]*Policy{}}
	p.words = sync.OnceValue(func() health.Vocabulary { return c.vocabularyOf(spec) })

	p.Excuses = slices.Concat(enabledAmong(spec.Exceptions, name), enabledAmong(c.Exceptions, ""))
	p.Excuses = slices.DeleteFunc(p.Excuses, func(e NamedException) bool { return e.hasEnded(c.Now) })
	slices.SortStableFunc(p.Excuses, func(a, b NamedException) int {
		return cmp.Or(cmp.Compare(a.Mode, b.Mode), cmp.Compare(a.Name, b.Name))
	})

	preset := operatorOf(spec.Preset)
	if spec.Rules.ReconcileRequest.Annotation != preset.spec.Rules.ReconcileRequest.Annotation {
		// The user has chosen the key.
		return p
	}
	for plural, key := range preset.OtherRequestKeys {
		variant := *p
		variant.Rules.ReconcileRequest.Annotation = format.OptionalAnnotationKey(key)
		variant.Rules.ReconcileRequest.HandledField = ""
		p.variants[plural] = &variant
	}
	return p
}

// ExcusesFor lists the exceptions that can cover a resource.
func (p *Policy) ExcusesFor(resource string) []NamedException {
	return slices.DeleteFunc(slices.Clone(p.Excuses), func(e NamedException) bool { return !e.Resources.Admits(resource) })
}
