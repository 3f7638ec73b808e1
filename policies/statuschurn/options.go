// Package statuschurn finds status writes that say nothing new. Each one wakes
// every watcher, and can keep a controller reconciling for ever.
package statuschurn

import (
	"slices"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/format"
	"github.com/statute-dev/statute/policies/rule"
)

// Name is the rule's.
const Name = "status-churn"

// Options configures the rule.
type Options struct {
	check.Limited
	Damp       bool                    `json:"damp"`
	Heartbeats []format.StatusItemPath `json:"heartbeats"`
	Unordered  []format.StatusItemPath `json:"unordered"`
	MaxHold    format.Duration         `json:"maxHold"`
}

// Default only reports.
func (o *Options) Default() { *o = Options{Limited: check.Unlimited(), MaxHold: "5m"} }

// Validate refuses a hold that is zero or overflows.
func (o *Options) Validate() *format.Invalid { return o.MaxHold.Positive("maxHold") }

// Name implements rule.Options.
func (*Options) Name() string { return Name }

// ListedPaths are the fields that the options name.
func (o *Options) ListedPaths() []fieldpath.Path {
	var paths []fieldpath.Path
	for _, path := range slices.Concat(o.Heartbeats, o.Unordered) {
		paths = append(paths, path.Path())
	}
	return paths
}

// Bind implements rule.Options.
func (o *Options) Bind(t rule.Target) *rule.Bound {
	if !t.IsStatus() || len(t.Schema.Lists)+len(o.Heartbeats)+len(o.Unordered) == 0 {
		return nil
	}
	c := &churn{damp: o.Damp, maxHold: o.MaxHold.Value(), status: &node{}}
	for _, l := range t.Schema.Lists {
		c.status.at(l.Path).unordered = true
		c.status.at(l.Path.Child(fieldpath.Each, "lastTransitionTime")).timestamp = transition
	}
	for _, path := range o.Heartbeats {
		c.status.at(path.Path()).timestamp = heartbeat
	}
	for _, path := range o.Unordered {
		c.status.at(path.Path()).unordered = true
	}
	return Rule.Bind(c.read, c.celOptions)
}
