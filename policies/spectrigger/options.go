// Package spectrigger keeps one-time requests out of spec, where they would
// raise the generation and be replayed by every restore.
package spectrigger

import (
	"slices"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/format"
	"github.com/statute-dev/statute/policies/rule"
)

// Name is the rule's.
const Name = "spec-trigger"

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
		"spec.restartNonce", "spec.rolloutAfter", "spec.rollout.after", "spec.topology.rolloutAfter", "spec.options.forceSyncGeneration",
		"spec.job.savepointTriggerNonce", "spec.job.checkpointTriggerNonce", "spec.job.savepointRedeployNonce", "spec.job.autoscalerResetNonce",
	}
}

// Options configures the rule.
type Options struct {
	check.Limited
	Fields []format.SpecPath `json:"fields"`
	Allow  []Allowed         `json:"allow"`
}

// Allowed is a path that can be taken off the lists.
type Allowed string

// Values lists the built-in paths, and the vendor paths whose hint can be silenced.
func (Allowed) Values() []string { return append(builtin(), vendor()...) }

// Default sets the built-in list alone.
func (o *Options) Default() { *o = Options{Limited: check.Unlimited()} }

// Name implements rule.Options.
func (*Options) Name() string { return Name }

func (o *Options) withoutAllowed(paths []string) []string {
	return slices.DeleteFunc(paths, func(p string) bool { return slices.Contains(o.Allow, Allowed(p)) })
}

func (o *Options) isListed(path string) bool { return slices.Contains(o.Fields, format.SpecPath(path)) }

// Denied lists the paths that may not be set.
func (o *Options) Denied() []string {
	paths := o.withoutAllowed(builtin())
	for _, field := range o.Fields {
		if !slices.Contains(paths, string(field)) {
			paths = append(paths, string(field))
		}
	}
	return paths
}

// Supported lists the triggers that operators support, and that the config does not mention.
func (o *Options) Supported() []string {
	return slices.DeleteFunc(o.withoutAllowed(vendor()), o.isListed)
}

// Knows reports whether a path is built in, or listed in the config.
func (o *Options) Knows(path string) bool {
	return slices.Contains(Allowed("").Values(), path) || o.isListed(path)
}

// SchemaPaths are the fields that the options name.
func (o *Options) SchemaPaths() []fieldpath.Path {
	return parseAll(append(o.Denied(), o.Supported()...))
}

// ListedPaths are the fields that the options name.
func (o *Options) ListedPaths() []fieldpath.Path { return parseAll(format.Strings(o.Fields)) }

func parseAll(dotted []string) []fieldpath.Path {
	var paths []fieldpath.Path
	for _, path := range dotted {
		paths = append(paths, fieldpath.Parse(path))
	}
	return paths
}

// Bind implements rule.Options.
func (o *Options) Bind(t rule.Target) *rule.Bound {
	if t.Subresource != "" {
		return nil
	}
	bound := &triggers{options: o, fields: t.Schema.Fields, requestKey: t.RequestKey}
	return Rule.Bind(bound.read, bound.celOptions)
}
