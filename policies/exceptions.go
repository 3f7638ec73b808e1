package policies

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/text"
	"github.com/statute-dev/statute/policies/exception"
	"github.com/statute-dev/statute/policies/rules/governance"
)

// inForce merges the global exceptions with a policy's. The lowest mode comes first, and so wins.
func (c *Config) inForce(own config.Exceptions) exception.List {
	var list exception.List
	for _, exceptions := range []config.Exceptions{own, c.file.Exceptions} {
		for name, e := range exceptions {
			if e.Enabled && !e.Ended(c.now) {
				list = append(list, exception.Named{Name: name, Exception: e})
			}
		}
	}
	slices.SortStableFunc(list, func(a, b exception.Named) int {
		return cmp.Or(cmp.Compare(a.Mode, b.Mode), cmp.Compare(a.Name, b.Name))
	})
	return list
}

// Exception is one as the config has it. Policy is empty for one that all policies share.
type Exception struct {
	Policy string
	exception.Named
}

// Path is where the config has it.
func (e Exception) Path() string {
	if e.Policy == "" {
		return "exceptions." + text.Plain(e.Name)
	}
	return "policies." + text.Plain(e.Policy) + ".exceptions." + text.Plain(e.Name)
}

// Exceptions lists those that are enabled, in order, also if they have ended.
func (c *Config) Exceptions() []Exception {
	var all []Exception
	add := func(policy string, exceptions config.Exceptions) {
		for _, name := range slices.Sorted(maps.Keys(exceptions)) {
			if exceptions[name].Enabled {
				all = append(all, Exception{policy, exception.Named{Name: name, Exception: exceptions[name]}})
			}
		}
	}
	add("", c.file.Exceptions)
	for _, p := range c.policies {
		add(p.name, p.written.Exceptions)
	}
	return all
}

// NextChange is when the next exception ends, or zero if none will.
func (c *Config) NextChange() time.Time {
	var next time.Time
	for _, e := range c.Exceptions() {
		if end := e.Until.Time(); end.After(c.now) && (next.IsZero() || end.Before(next)) {
			next = end
		}
	}
	return next
}

// Findings are the findings about the config itself, as of the time given to At.
func (c *Config) Findings() []check.Finding {
	var findings []check.Finding
	for _, e := range c.Exceptions() {
		if e.Until != "" {
			findings = append(findings, check.Run(c.checks, check.Doctor, governance.Deadline{Path: e.Path(), Until: string(e.Until), Left: e.Until.Time().Sub(c.now)})...)
		}
	}
	return findings
}
