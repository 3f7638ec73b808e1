package pipeline

import (
	"maps"
	"slices"
	"sync"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/glob"
	"github.com/statute-dev/statute/internal/summary"
	"github.com/statute-dev/statute/policies/filters"
	"github.com/statute-dev/statute/policies/rule"
	"github.com/statute-dev/statute/retrofit"
)

// language panics on a problem in Statute's own CEL, which the golden tests have ruled out.
var language = sync.OnceValue(func() *filters.Language {
	edit := rule.EditCEL{Sends: retrofit.SendsCEL, Facts: retrofit.Facts, Everywhere: true}
	rules := append(config.Descriptions(), rule.Description{Name: retrofit.Name, Edit: edit})
	slices.SortFunc(rules, func(a, b rule.Description) int { return config.CompareRules(a.Name, b.Name) })
	l, err := filters.NewLanguage(rules)
	if err != nil {
		panic(err)
	}
	return l
})

func (s *Snapshot) compileRoutes() []filters.Route {
	routes := append(language().Routes(s.Scope, s.targets()), s.crdRoute())
	slices.SortFunc(routes, filters.CompareRoutes)
	return routes
}

// Builtins returns the ValidatingAdmissionPolicies that make the checks with no server, and what they cannot do.
func (s *Snapshot) Builtins() ([]filters.Builtin, []string) {
	return language().Builtins(s.Scope, s.targets())
}

// targets adds the retrofit to those of admission.
func (s *Snapshot) targets() []filters.Target {
	targets, left := s.Targets(), maps.Clone(s.retrofitted)
	for _, t := range targets {
		if r, has := left[t.Resource]; has && t.Subresource == "status" {
			t.Rows[0].Rules = append(t.Rows[0].Rules, r.rule())
			delete(left, t.Resource)
		}
	}
	for resource, r := range left {
		row := filters.Row{Policy: r.Policy, Rules: []filters.Rule{r.rule()}}
		targets = append(targets, filters.Target{Route: filters.Route{Resource: resource, Subresource: "status"}, Rows: []filters.Row{row}})
	}
	return targets
}

func (r retrofitted) rule() filters.Rule {
	options := func() cel.Options { return r.Retrofit().CELOptions(r.mutator.Version.Name) }
	return filters.Rule{Name: retrofit.Name, Mode: check.Warn, Options: options}
}

// crdRoute sends the writes that change the spec or labels of a CRD that may be
// enrolled, and every write of one that may need the retrofit put in or taken out.
func (s *Snapshot) crdRoute() filters.Route {
	const changes = "oldObject == null || object.metadata.generation != oldObject.metadata.generation || labels != storedLabels"
	labelled := func(key string) cel.Expr { return cel.F("%s in labels || %[1]s in storedLabels", cel.Quote(key)) }
	lacksRetrofit := func(p *config.Policy) bool { return p.Rules.Retrofit == nil || !p.Rules.Retrofit.IsEnabled() }

	enrolled := cel.Or(labelled(config.ModeLabel), labelled(retrofit.Label), mayMatch(s.Config.Active))
	retrofitted := cel.Or(labelled(retrofit.Label), mayMatch(slices.DeleteFunc(slices.Clone(s.Config.Active), lacksRetrofit)), retrofit.IsRetrofittedCEL())
	if !lacksRetrofit(s.Config.ForLabelled) {
		retrofitted = cel.Or(retrofitted, labelled(config.ModeLabel))
	}
	return filters.Route{
		Resource:   summary.Resource(),
		Create:     true,
		Namespaces: *s.Selector(false),
		Observe:    language().Plain(cel.And(enrolled, changes)),
		Edit:       language().Plain(retrofitted),
	}
}

// mayMatch is true at least for a CRD being written that one of the policies matches, or did until this write.
func mayMatch(all []*config.Policy) cel.Expr {
	var groups, resources glob.List
	categories := []string{}
	for _, p := range all {
		for _, m := range p.Match {
			switch {
			case len(m.Groups) > 0:
				groups = append(groups, m.Groups...)
			case len(m.Resources) > 0:
				resources = append(resources, m.Resources...)
			case len(m.Categories) > 0:
				categories = append(categories, m.Categories...)
			default:
				return "true"
			}
		}
	}
	return cel.Or(
		cel.F("named(asText(object.spec.group), %s)", cel.Quote(groups.Regexp())),
		cel.F("named(asText(object.spec.names.plural), %s)", cel.Quote(resources.Regexp())),
		cel.F("(asList(object.spec.names.categories) + (oldObject == null ? [] : asList(oldObject.spec.names.categories))).exists(category, category in %s)",
			cel.Data(categories)),
	)
}
