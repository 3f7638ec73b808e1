package check

import "slices"

// Mode says what becomes of findings and edits.
type Mode string

// The modes, from mildest to strictest.
const (
	Audit   Mode = "Audit"
	Warn    Mode = "Warn"
	Enforce Mode = "Enforce"
)

// Values lists the modes in order.
func (Mode) Values() []string { return []string{string(Audit), string(Warn), string(Enforce)} }

// AtMost returns the milder of two modes.
func (m Mode) AtMost(limit Mode) Mode {
	if order := m.Values(); slices.Index(order, string(limit)) < slices.Index(order, string(m)) {
		return limit
	}
	return m
}

// Ceiling is a Mode, or Disabled.
type Ceiling string

// Disabled switches a rule off.
const Disabled Ceiling = "Disabled"

// Values lists the ceilings.
func (Ceiling) Values() []string { return append(Audit.Values(), string(Disabled)) }

// Limited is embedded in every rule's options.
type Limited struct {
	Mode Ceiling `json:"mode"`
}

// Unlimited is the default.
func Unlimited() Limited { return Limited{Mode: Ceiling(Enforce)} }

// Limit returns the ceiling.
func (l Limited) Limit() Ceiling { return l.Mode }

// IsEnabled is false for mode: Disabled.
func (l Limited) IsEnabled() bool { return l.Mode != Disabled }
