package policies

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/format"
	"github.com/statute-dev/statute/internal/glob"
	"github.com/statute-dev/statute/policies/exception"
	"github.com/statute-dev/statute/policies/rules"
)

// defaultsName stands for the defaults where a policy's name would.
const defaultsName = "defaults"

// distinctName keeps a policy that is named like the defaults apart from them, in logs and metrics.
func distinctName(name string) string {
	if strings.ReplaceAll(name, "policies.", "") == defaultsName {
		return "policies." + name
	}
	return name
}

// policy is a config's policy, with what it takes from the rest of the config.
type policy struct {
	name       string
	written    config.Policy
	contact    string
	preset     config.Preset
	mode       check.Mode
	match      []matcher
	namespaces config.Namespaces
	exempt     glob.Subjects
	exceptions exception.List
	rules      *rules.Set
	enabled    []check.Options
	vocabulary func() health.Vocabulary
	// variants has the policy once more for each resource that reads another request key than its preset's.
	variants map[string]*policy
}

type matcher struct {
	config.Match
	selector labels.Selector
}

func (c *Config) newPolicy(name string, p config.Policy) *policy {
	made := c.join(name, p)
	if p.Preset == "" {
		return made
	}
	preset := c.operatorNamed(p.Preset)
	if p.Rules.ReconcileRequest.Annotation != preset.rules.ReconcileRequest.Annotation {
		// The user has chosen the key.
		return made
	}
	made.variants = map[string]*policy{}
	for plural, key := range preset.OtherRequestKeys {
		p.Rules.ReconcileRequest.Annotation = format.OptionalAnnotationKey(key)
		p.Rules.ReconcileRequest.HandledField = ""
		made.variants[plural] = c.join(name, p)
	}
	return made
}

func (c *Config) join(name string, p config.Policy) *policy {
	made := &policy{
		name:       name,
		written:    p,
		contact:    string(cmp.Or(p.Contact, c.file.Contact)),
		preset:     p.Preset,
		mode:       p.Mode,
		match:      matchers(p.Match),
		namespaces: p.Namespaces,
		exempt:     c.file.Exempt.With(p.Exempt),
		exceptions: c.inForce(p.Exceptions),
		rules:      &p.Rules,
		enabled:    p.Rules.Enabled(),
	}
	made.vocabulary = sync.OnceValue(func() health.Vocabulary { return c.vocabularyOf(made) })
	return made
}

func matchers(entries []config.Match) []matcher {
	var all []matcher
	for _, m := range entries {
		// The selector has been validated, and an empty one selects everything.
		selector, _ := metav1.LabelSelectorAsSelector(cmp.Or(m.CRDSelector, &config.Selector{}).Meta())
		all = append(all, matcher{m, selector})
	}
	return all
}

func matches(entries []matcher, crd CRD) bool {
	return slices.ContainsFunc(entries, func(m matcher) bool {
		inCategory := slices.ContainsFunc(crd.categories, func(name string) bool { return slices.Contains(m.Categories, name) })
		return m.Groups.Admits(crd.Group) &&
			m.Resources.Admits(crd.Plural) &&
			(len(m.Categories) == 0 || inCategory) &&
			m.selector.Matches(labels.Set(crd.labels))
	})
}

// mayMatchCEL is true at least for a CRD being written that one of the policies matches, or did until this write.
func mayMatchCEL(all []*policy) cel.Expr {
	var groups, resources glob.List
	var categories []string
	for _, p := range all {
		for _, m := range p.match {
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
			cel.Data(append([]string{}, categories...))),
	)
}

// covers is always true for cluster scope, as with a namespaceSelector.
func (p *policy) covers(namespace string) bool {
	return namespace == "" || p.namespaces.Include.Admits(namespace) && !p.namespaces.Exclude.Match(namespace)
}

func (p *policy) has(options check.Options) bool { return slices.Contains(p.enabled, options) }

// named returns the policy that an Enrolment names.
func (c *Config) named(name string) *policy {
	if i := slices.IndexFunc(c.policies, func(p *policy) bool { return p.name == name }); i >= 0 {
		return c.policies[i]
	}
	return c.defaults
}

// schemaPaths are the fields that the policy's rules ask a schema about.
func (p *policy) schemaPaths() (paths []fieldpath.Path) {
	// `statute reconcile` needs the handled field even where the rule is off.
	for _, options := range slices.Concat([]check.Options{&p.rules.ReconcileRequest}, p.enabled, p.rules.Implied()) {
		if reader, ok := options.(check.PathReader); ok {
			paths = append(paths, reader.SchemaPaths()...)
		}
	}
	return paths
}
