package config

import (
	"slices"
	"strings"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/policies/childidentity"
	"github.com/statute-dev/statute/policies/conditions"
	"github.com/statute-dev/statute/policies/dependson"
	"github.com/statute-dev/statute/policies/observedgeneration"
	"github.com/statute-dev/statute/policies/reconcilerequest"
	"github.com/statute-dev/statute/policies/rules"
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

// Checks lists all checks, for exceptions, SARIF and the manual.
func Checks() (all []check.Info) {
	for _, c := range rules.Checks() {
		all = append(all, check.Info{Name: c.Name, Severity: c.Severity, By: strings.Join(c.MadeBy.Names(), ", "), Summary: c.Summary})
	}
	return append(all, check.Others()...)
}

// Enabled returns the rules of admission that are switched on.
func (r *Rules) Enabled() []check.Options {
	all := []check.Options{&r.ReconcileRequest, &r.SpecTrigger, &r.ChildIdentity, &r.ObservedGeneration}
	if r.Conditions != nil {
		all = append(all, r.Conditions)
	}
	if r.StatusChurn != nil {
		all = append(all, r.StatusChurn)
	}
	if r.DependsOn != nil {
		all = append(all, r.DependsOn)
	}
	return slices.DeleteFunc(all, func(options check.Options) bool { return options.Limit() == check.Disabled })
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
