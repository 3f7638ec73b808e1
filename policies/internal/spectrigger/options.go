// Package spectrigger keeps one-time requests out of spec, where they would
// raise the generation and be replayed by every restore.
package spectrigger

import (
	"fmt"
	"slices"

	"github.com/statute-dev/statute/policies/internal/fieldpath"
	"github.com/statute-dev/statute/policies/internal/rule"
)

// builtin has exact names only: spec.force and spec.refreshInterval are settings.
func builtin() []string {
	return []string{
		"spec.reconcileAt", "spec.reconcileRequestedAt", "spec.requestedAt", "spec.reconcileNow",
		"spec.forceReconcile", "spec.forceReconcileAt", "spec.reconcileTrigger", "spec.reconcileNonce",
		"spec.reconcileToken", "spec.forceAt", "spec.resetAt", "spec.syncAt", "spec.forceSyncAt",
		"spec.refreshAt", "spec.restartedAt", "spec.redeployAt",
	}
}

// vendor has the triggers that operators support, for which users have no alternative.
func vendor() []string {
	return []string{
		"spec.restartAt", "spec.forceSyncGeneration", "spec.redeployAgentGeneration",
		"spec.restartNonce", "spec.rolloutAfter",
	}
}

// Options configures the rule.
type Options struct {
	rule.Limited `json:",inline"`
	Fields       []rule.SpecPath `json:"fields"`
	Allow        []Allowed       `json:"allow"`
}

// Allowed is a path that can be taken off the lists.
type Allowed string

// Values lists the built-in paths, and the vendor paths whose hint can be silenced.
func (Allowed) Values() []string { return append(builtin(), vendor()...) }

// Default sets the built-in list alone.
func (o *Options) Default() { *o = Options{Limited: rule.Unlimited()} }

// Name implements rule.Options.
func (*Options) Name() string { return "spec-trigger" }

func (o *Options) withoutAllowed(paths []string) []string {
	return slices.DeleteFunc(paths, func(p string) bool { return slices.Contains(o.Allow, Allowed(p)) })
}

func (o *Options) denied() []string {
	paths := o.withoutAllowed(builtin())
	for _, field := range o.Fields {
		if !slices.Contains(paths, string(field)) {
			paths = append(paths, string(field))
		}
	}
	return paths
}

func (o *Options) hinted() []string {
	return slices.DeleteFunc(o.withoutAllowed(vendor()), func(p string) bool { return slices.Contains(o.Fields, rule.SpecPath(p)) })
}

// SchemaFields implements rule.FieldReader.
func (o *Options) SchemaFields() []fieldpath.Path {
	var paths []fieldpath.Path
	for _, path := range append(o.denied(), o.hinted()...) {
		paths = append(paths, fieldpath.Parse(path))
	}
	return paths
}

// CheckSchema implements rule.SchemaChecker.
func (o *Options) CheckSchema(t rule.Target) []rule.SchemaFinding {
	var findings []rule.SchemaFinding
	denied := o.denied()
	for i, path := range append(denied, o.hinted()...) {
		if !t.Schema.Fields[path].Declared {
			continue
		}
		f := rule.SchemaFinding{Hint: i >= len(denied), Finding: rule.Finding{
			Check: "schema/spec-trigger", Path: path,
			Message: fmt.Sprintf("%s is a one-time request, not desired state; take the request from an annotation instead", path),
		}}
		if f.Hint {
			f.Message = vendorMessage(path)
		}
		findings = append(findings, f)
	}
	return findings
}

func vendorMessage(path string) string {
	return path + " is a trigger that the operator supports, and a restore replays it; it is denied only if listed in specTrigger.fields"
}

// Bind implements rule.Options.
func (o *Options) Bind(t rule.Target) rule.Rule {
	if t.Subresource != "" {
		return nil
	}
	return triggers{options: o, fields: t.Schema.Fields, requestKey: t.RequestKey}
}
