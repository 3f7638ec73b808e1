// Package dependson checks a list of references to objects of the same resource.
package dependson

import (
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/format"
	"github.com/statute-dev/statute/policies/rule"
)

// Name is the rule's.
const Name = "depends-on"

// Options configures the rule.
type Options struct {
	check.Limited
	Path          format.SpecPath         `json:"path"`
	LockstepLabel format.OptionalLabelKey `json:"lockstepLabel"`
}

// Default sets Flux's path.
func (o *Options) Default() { *o = Options{Limited: check.Unlimited(), Path: "spec.dependsOn"} }

// Name implements rule.Options.
func (*Options) Name() string { return Name }

// ListedPaths are the fields that the options name.
func (o *Options) ListedPaths() []fieldpath.Path { return []fieldpath.Path{o.Path.Path()} }

// Bind implements rule.Options.
func (o *Options) Bind(t rule.Target) *rule.Bound {
	if t.Subresource != "" || t.Schema.Known && !t.Schema.CanHold(o.Path.Path()) {
		return nil
	}
	return Rule.Bind(o.read, o.celOptions)
}
