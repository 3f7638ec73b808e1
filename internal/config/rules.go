package config

import (
	"slices"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/policies/childidentity"
	"github.com/statute-dev/statute/policies/conditions"
	"github.com/statute-dev/statute/policies/dependson"
	"github.com/statute-dev/statute/policies/observedgeneration"
	"github.com/statute-dev/statute/policies/reconcilerequest"
	"github.com/statute-dev/statute/policies/rule"
	"github.com/statute-dev/statute/policies/spectrigger"
	"github.com/statute-dev/statute/policies/statuschurn"
	"github.com/statute-dev/statute/retrofit"
)

// Rules are those of a policy. A pointer is off unless present.
type Rules struct {
	ReconcileRequest   reconcilerequest.Options   `json:"reconcileRequest"`
	SpecTrigger        spectrigger.Options        `json:"specTrigger"`
	ChildIdentity      childidentity.Options      `json:"childIdentity"`
	ObservedGeneration observedgeneration.Options `json:"observedGeneration"`
	Retrofit           *retrofit.Options          `json:"retrofit,omitempty"`
	Conditions         *conditions.Options        `json:"conditions,omitempty"`
	StatusChurn        *statuschurn.Options       `json:"statusChurn,omitempty"`
	DependsOn          *dependson.Options         `json:"dependsOn,omitempty"`
}

// CompareRules orders the names of rules as the config does.
func CompareRules(a, b string) int {
	order := []string{
		reconcilerequest.Name, spectrigger.Name, childidentity.Name, observedgeneration.Name,
		retrofit.Name, conditions.Name, statuschurn.Name, dependson.Name,
	}
	return slices.Index(order, a) - slices.Index(order, b)
}

// Descriptions lists the rules of admission, in the order in which their findings are reported.
func Descriptions() []rule.Description {
	return []rule.Description{
		reconcilerequest.Rule.Describe(),
		spectrigger.Rule.Describe(),
		childidentity.Rule.Describe(),
		observedgeneration.Rule.Describe(),
		conditions.Rule.Describe(),
		statuschurn.Rule.Describe(),
		dependson.Rule.Describe(),
	}
}

// Checks lists all checks, for exceptions, SARIF and the manual.
func Checks() (all []check.Info) {
	for _, r := range Descriptions() {
		for _, c := range r.Checks {
			info := check.Info{Name: c.Name, Severity: check.Warning, By: "webhook", Summary: c.Summary}
			if c.Denies {
				info.Severity = check.Error
			}
			all = append(all, info)
		}
	}
	return append(all, check.Others()...)
}

// Enabled returns the rules of admission that are switched on.
func (r *Rules) Enabled() []rule.Options {
	all := []rule.Options{&r.ReconcileRequest, &r.SpecTrigger, &r.ChildIdentity, &r.ObservedGeneration}
	if r.Conditions != nil {
		all = append(all, r.Conditions)
	}
	if r.StatusChurn != nil {
		all = append(all, r.StatusChurn)
	}
	if r.DependsOn != nil {
		all = append(all, r.DependsOn)
	}
	return slices.DeleteFunc(all, func(options rule.Options) bool { return options.Limit() == check.Disabled })
}

// Edges returns the options by which to read dependencies, also if the rule is off.
func (r *Rules) Edges() *dependson.Options {
	if r.DependsOn != nil {
		return r.DependsOn
	}
	var defaults dependson.Options
	defaults.Default()
	return &defaults
}

// SchemaPaths are the fields that some rule, or some command in its place, asks a schema about.
func (r *Rules) SchemaPaths() []fieldpath.Path {
	paths := slices.Concat(r.ReconcileRequest.ListedPaths(), r.SpecTrigger.SchemaPaths(), r.Edges().ListedPaths())
	if r.StatusChurn != nil {
		paths = append(paths, r.StatusChurn.ListedPaths()...)
	}
	return paths
}
