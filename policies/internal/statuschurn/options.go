// Package statuschurn finds status writes that only move timestamps. Each one
// wakes every watcher, and can keep a controller reconciling for ever.
package statuschurn

import (
	"slices"
	"time"

	"github.com/statute-dev/statute/policies/internal/fieldpath"
	"github.com/statute-dev/statute/policies/internal/rule"
)

// Duration is a positive span of time in Go's notation.
type Duration string

// Format gives the pattern and its meaning.
func (Duration) Format() (pattern, want string) {
	return `^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$`, "a duration, such as 90s or 5m"
}

// Options configures the rule.
type Options struct {
	rule.Limited `json:",inline"`
	Damp         bool                  `json:"damp"`
	Heartbeats   []rule.StatusItemPath `json:"heartbeats"`
	MaxHold      Duration              `json:"maxHold"`
}

// Default only reports.
func (o *Options) Default() { *o = Options{Limited: rule.Unlimited(), MaxHold: "5m"} }

// Validate refuses a hold that is zero or overflows.
func (o *Options) Validate() error {
	if hold, err := time.ParseDuration(string(o.MaxHold)); err != nil || hold <= 0 {
		return &rule.Invalid{Field: "maxHold", Reason: "must be a duration above zero, such as 5m"}
	}
	return nil
}

// Name implements rule.Options.
func (*Options) Name() string { return "status-churn" }

// Bind implements rule.Options.
func (o *Options) Bind(t rule.Target) rule.Rule {
	if t.Subresource != "status" || !t.Schema.StatusSubresource || len(t.Schema.Lists)+len(o.Heartbeats) == 0 {
		return nil
	}
	hold, _ := time.ParseDuration(string(o.MaxHold))
	c := churn{damp: o.Damp, maxHold: hold, status: &node{}}
	for _, l := range t.Schema.Lists {
		c.add(l.Path.Child(fieldpath.Each, "lastTransitionTime"), transition)
	}
	for _, path := range o.Heartbeats {
		c.add(fieldpath.Parse(string(path)), heartbeat)
	}
	return c
}

type timestamp uint8

const (
	none timestamp = iota
	transition
	heartbeat
)

// node is the tree of the paths that lead to timestamps.
type node struct {
	timestamp timestamp
	// next is keyed by a path's step.
	next map[string]*node
}

func (c *churn) add(path fieldpath.Path, kind timestamp) {
	at := c.status
	for _, step := range path[1:] {
		if at.next == nil {
			at.next = map[string]*node{}
		}
		if at.next[step] == nil {
			at.next[step] = &node{}
		}
		at = at.next[step]
	}
	at.timestamp = kind
	// The innermost list stands for those around it.
	for i := len(path) - 1; i > 0; i-- {
		if path[i] == fieldpath.Each {
			if !slices.ContainsFunc(c.lists, func(l fieldpath.Path) bool { return slices.Equal(l, path[1:i]) }) {
				c.lists = append(c.lists, path[1:i])
			}
			break
		}
	}
}
