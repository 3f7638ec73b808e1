package config

import (
	"time"

	"github.com/statute-dev/statute/internal/check"
)

// expiryNotice is also in the chart's alert.
const expiryNotice = 14 * 24 * time.Hour

// AllExceptions lists those that are enabled, in order, also if they have ended.
func (c *Config) AllExceptions() []NamedException {
	all := enabledAmong(c.Exceptions, "")
	for _, p := range c.Active {
		all = append(all, enabledAmong(p.Exceptions, p.Name)...)
	}
	return all
}

// NextChange is when the next exception ends, or zero if none will.
func (c *Config) NextChange() time.Time {
	var next time.Time
	for _, e := range c.AllExceptions() {
		if end := e.Until.Time(); end.After(c.Now) && (next.IsZero() || end.Before(next)) {
			next = end
		}
	}
	return next
}

// CheckDeadlines finds the exceptions that have ended, or soon will.
func (c *Config) CheckDeadlines() (findings []check.Finding) {
	for _, e := range c.AllExceptions() {
		switch {
		case e.hasEnded(c.Now):
			findings = append(findings, check.New("policy/expired", e.Path(),
				"%s ended at %s, and lowers nothing any more; remove it, or give it a later until", e.Path(), e.Until))
		case e.hasEnded(c.Now.Add(expiryNotice)):
			findings = append(findings, check.New("policy/expiring", e.Path(),
				"%s ends at %s; see who still uses it with `statute report`", e.Path(), e.Until))
		}
	}
	return findings
}
