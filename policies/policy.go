package policies

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/statute-dev/statute/policies/internal/config"
	"github.com/statute-dev/statute/policies/internal/dependson"
	"github.com/statute-dev/statute/policies/internal/expr"
	"github.com/statute-dev/statute/policies/internal/glob"
	"github.com/statute-dev/statute/policies/internal/rule"
)

// policy is a config's policy with its patterns compiled.
type policy struct {
	name             string
	mode             Mode
	match            []matcher
	include, exclude glob.Set
	exempt           glob.SubjectSet
	rules            *config.Rules
	enabled          []rule.Options
}

type matcher struct {
	groups, resources glob.Set
	categories        []string
	selector          labels.Selector
}

func newPolicy(name string, p config.Policy, file *config.Config) *policy {
	compiled := &policy{
		name: name, mode: p.Mode, rules: &p.Rules, enabled: p.Rules.Enabled(),
		include: glob.Compile(p.Namespaces.Include), exclude: glob.Compile(p.Namespaces.Exclude),
		exempt: glob.CompileSubjects(file.Exempt, p.Exempt),
	}
	for _, m := range p.Match {
		selector := labels.Everything()
		if m.CRDSelector != nil {
			// Decode has validated it.
			selector, _ = metav1.LabelSelectorAsSelector(m.CRDSelector.Meta())
		}
		compiled.match = append(compiled.match, matcher{glob.Compile(m.Groups), glob.Compile(m.Resources), m.Categories, selector})
	}
	return compiled
}

func (p *policy) matches(crd CRD) bool {
	return slices.ContainsFunc(p.match, func(m matcher) bool {
		return (m.groups.Empty() || m.groups.Match(crd.Group)) &&
			(m.resources.Empty() || m.resources.Match(crd.Plural)) &&
			(len(m.categories) == 0 || slices.ContainsFunc(crd.categories, func(c string) bool { return slices.Contains(m.categories, c) })) &&
			m.selector.Matches(labels.Set(crd.labels))
	})
}

// mayMatchFilter is matches in CEL for a CRD being written, without its selectors.
func (p *policy) mayMatchFilter() expr.Expr {
	spec := expr.Object().Field("spec")
	var entries []expr.Expr
	for _, m := range p.match {
		categories := spec.Field("names", "categories").List()
		entries = append(entries, expr.And(
			expr.Or(expr.Bool(m.groups.Empty()), m.groups.Filter(spec.Field("group").Text())),
			expr.Or(expr.Bool(m.resources.Empty()), m.resources.Filter(spec.Field("names", "plural").Text())),
			expr.Or(expr.Bool(len(m.categories) == 0), expr.Exists(categories, "c", expr.In("c", m.categories)))))
	}
	return expr.Or(entries...)
}

// covers is always true for cluster scope, as with a namespaceSelector.
func (p *policy) covers(namespace string) bool {
	return namespace == "" || (p.include.Empty() || p.include.Match(namespace)) && !p.exclude.Match(namespace)
}

func (p *policy) coversFilter() expr.Expr {
	return expr.Or(expr.Namespace+"==''", expr.And(
		expr.Or(expr.Bool(p.include.Empty()), p.include.Filter(expr.Namespace)), expr.Not(p.exclude.Filter(expr.Namespace))))
}

func (p *policy) has(options rule.Options) bool { return slices.Contains(p.enabled, options) }

// edges returns the options by which to read dependencies, also if the rule is off.
func (p *policy) edges() *dependson.Options {
	if p.rules.DependsOn != nil {
		return p.rules.DependsOn
	}
	var defaults dependson.Options
	defaults.Default()
	return &defaults
}
