// Package checks has those that more than one command makes, and admission does not.
package checks

import (
	"slices"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/internal/summary"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/policies/spectrigger"
	"github.com/statute-dev/statute/retrofit"
)

// CRD evaluates each served version of a CRD, whatever its mode.
func CRD(r config.Resource) []check.Finding {
	findings, rules := policies.CheckMatching(r), r.Policy.Rules
	plans := r.Retrofit().Plans()
	for i, v := range r.Schemas {
		if !v.Served {
			continue
		}
		found := append(declaredTriggers(rules.SpecTrigger, v), rules.ObservedGeneration.CheckSchema(v)...)
		if rules.ObservedGeneration.IsEnabled() && v.StatusDeclared {
			found = slices.Concat(found, stringGeneration(v), noInitialGeneration(v), kstatusMisreads(v, plans[i]))
		}
		for _, f := range append(found, unknownPaths(r, v)...) {
			findings = append(findings, f.InVersion(v.Name))
		}
	}
	return r.Excuse("", r.Name(), append(findings, r.Retrofit().CheckPlans()...)...)
}

func stringGeneration(v summary.Version) []check.Finding {
	if !v.Observed.TakesString {
		return nil
	}
	return []check.Finding{check.New("schema/string-generation", status.ObservedPath,
		"%s can hold a string, which kstatus cannot read; make it an integer in the next API version", status.ObservedPath)}
}

func noInitialGeneration(v summary.Version) []check.Finding {
	if !v.DeclaresObserved() || v.Observed.Type != summary.IntegerField || !v.StatusSubresource || v.ObservedDefaultsTo(-1) || v.ObservedDefaultsTo(0) {
		return nil
	}
	return []check.Finding{check.New("schema/no-initial-generation", status.ObservedPath,
		"a new object looks current until its first status write; once the controller sets %s, %s, or see `statute readiness`",
		status.ObservedPath, retrofit.DefaultAdvice(v))}
}

// kstatusMisreads notes a schema that misleads kstatus, where no other check says so.
func kstatusMisreads(v summary.Version, plan summary.Plan) []check.Finding {
	trust := retrofit.TrustIn(v, v.Retrofit.Added, retrofit.Usage{})
	if !v.StatusSubresource || trust.OnUpdate && (trust.OnCreate || noInitialGeneration(v) != nil) {
		return nil
	}
	which := "a new or changed"
	switch {
	case trust.OnCreate:
		which = "a changed"
	case trust.OnUpdate:
		which = "a new"
	}
	remedy := "`statute readiness` says what its author must change"
	if retrofit.TrustIn(v, plan.Additions, retrofit.Usage{}).IsFull() {
		remedy = "if its controller reports, mend that with `statute retrofit`, or `statute lint --patch --retrofit`"
	}
	return []check.Finding{check.New("schema/kstatus-misreads", status.ObservedPath,
		"kstatus takes %s object for ready before the controller has seen it, so helm --wait returns too early; %s", which, remedy)}
}

const supportedTrigger = "%s is a trigger that the operator supports, and a restore replays it; it is denied only if listed in specTrigger.fields"

// declaredTriggers weigh as much as setting the field would.
func declaredTriggers(options spectrigger.Options, v summary.Version) (findings []check.Finding) {
	if !options.IsEnabled() {
		return nil
	}
	isUndeclared := func(path string) bool { return !v.Fields[path].Declared }
	for _, path := range slices.DeleteFunc(options.Denied(), isUndeclared) {
		f := check.New("schema/spec-trigger", path, "%s is a one-time request, not desired state; take the request from an annotation instead", path)
		if options.Limited != check.Unlimited() {
			f.Severity = check.Warning
		}
		findings = append(findings, f)
	}
	counters := slices.DeleteFunc(slices.Clone(v.Nonces), options.Knows)
	for _, path := range append(slices.DeleteFunc(options.Supported(), isUndeclared), counters...) {
		findings = append(findings, check.New("schema/spec-trigger", path, supportedTrigger, path).AsHint())
	}
	return findings
}

// unknownPaths finds the paths in a rule's options that the API server would prune. It
// leaves out those of a preset and of the defaults, which few of an operator's kinds have.
func unknownPaths(r config.Resource, v summary.Version) (findings []check.Finding) {
	given := listedPaths(r.Policy.Preset.Spec().Rules)
	for _, path := range listedPaths(r.Policy.Rules) {
		isGiven := slices.ContainsFunc(given, func(other fieldpath.Path) bool { return slices.Equal(path, other) })
		if !isGiven && !v.CanHold(path) {
			findings = append(findings, check.New("policy/unknown-path", path.String(),
				"the config names %s, which this schema cannot hold, so that option does nothing here; check its spelling", path))
		}
	}
	return findings
}

func listedPaths(rules config.Rules) (paths []fieldpath.Path) {
	for _, options := range rules.Enabled() {
		if lister, ok := options.(interface{ ListedPaths() []fieldpath.Path }); ok {
			paths = append(paths, lister.ListedPaths()...)
		}
	}
	return paths
}
