package readiness

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// State is what a careful reader concludes from an object.
type State string

// The states.
const (
	// Silent means that status is absent, or holds only its default.
	Silent State = "silent"
	// Stale means that it describes another generation.
	Stale   State = "stale"
	Working State = "working"
	// Unclear means that it has conditions which no row reads, and no current top level.
	Unclear State = "unclear"
	// Failing may be retried, and Stalled may not.
	Failing State = "failing"
	Stalled State = "stalled"
	Paused  State = "paused"
	Ready   State = "ready"
)

// Passes reports whether Helm and Flux should go on.
func (s State) Passes() bool { return s == Ready || s == Paused }

// Fails reports whether the controller has named a failure.
func (s State) Fails() bool { return s == Failing || s == Stalled }

// IsUnfinished reports whether the controller has spoken of this generation, and has not finished with it.
func (s State) IsUnfinished() bool { return s == Working || s == Unclear || s.Fails() }

// Reading is the answer for one object.
type Reading struct {
	State State
	// Dated is false if status gives no generation, and so may be left from an earlier one.
	Dated bool
	// Message is in the controller's words, where it has any.
	Message string
	// Dialect names the one that decided, or else the last that was tried.
	Dialect string
	// Regardless is true if status had no say, as for a kind without a controller.
	Regardless bool
}

// NoStatus is the message of a silent object.
const NoStatus = "it has no status yet"

// Read is the reading.
func (r Reader) Read(object map[string]any) Reading {
	s := r.statusOf(object)
	if r.static {
		return Reading{State: Ready, Dated: s.dated, Message: "no controller reports on this kind", Dialect: r.last().Name, Regardless: true}
	}
	reading, applies := r.firstRow(true, object, nil)
	reading.Regardless = applies
	if !applies {
		reading = r.readStatus(object, s)
	} else if reading.State == Ready {
		reading.Message += ", so there is nothing to wait for"
	}
	if reading.State == Silent || reading.State == Stale {
		if setting := Suspension(object); setting != "" {
			reading.State, reading.Message = Paused, setting+" is true"
		}
	}
	reading.Dated = s.dated
	return reading
}

func (r Reader) readStatus(object map[string]any, s status) Reading {
	conclude := func(state State, message string) Reading {
		return Reading{State: state, Message: message, Dialect: r.last().Name}
	}
	stale := func() Reading {
		return conclude(Stale, "status does not describe generation "+textOf(s.generation)+" yet")
	}
	switch {
	case s.silent:
		return conclude(Silent, NoStatus)
	case s.outdated:
		return stale()
	}
	reading, applies := r.firstRow(false, object, s.conditions)
	switch {
	case applies:
	case r.last().Otherwise != "":
		reading = conclude(r.last().Otherwise.state(), cmp.Or(textOf(usualMessage().Get(object)), r.last().describe(object, s)))
	case len(s.conditions) > 0 && !s.topIsCurrent:
		reading = conclude(Unclear, "no dialect knows the meaning of "+s.summary())
	default:
		reading = conclude(Ready, "")
	}
	if reading.State == Unclear && s.readyIsLeftOver || reading.State == Ready && (s.readyIsLeftOver || s.topIsOther && !s.readyIsCurrent) {
		return stale()
	}
	return reading
}

// describe finds words for a status to which none of the dialect's rows applies.
func (d *Dialect) describe(object map[string]any, s status) string {
	for _, row := range d.Rows {
		anyValue := Row{Fields: row.Fields}
		if message, has := anyValue.read(object, nil); has && !row.isEarly() {
			return message
		}
	}
	if at := slices.IndexFunc(s.conditions, func(c condition) bool { return c.status != "true" }); at >= 0 {
		return s.conditions[at].message()
	}
	return cmp.Or(s.summary(), "it has not reported that it is done")
}

func (r Reader) firstRow(early bool, object map[string]any, conditions []condition) (Reading, bool) {
	for dialect, row := range r.rows(early) {
		if message, applies := row.read(object, conditions); applies {
			return Reading{State: row.Means.state(), Message: message, Dialect: dialect}, true
		}
	}
	return Reading{}, false
}

func (r *Row) read(object map[string]any, conditions []condition) (message string, applies bool) {
	if len(r.Conditions) > 0 {
		for i := range conditions {
			if r.matches(&conditions[i]) {
				return cmp.Or(textOf(r.Message.steps.Get(object)), conditions[i].message()), true
			}
		}
		return "", false
	}
	for _, field := range r.Fields {
		if value := r.valueAt(field, object); value != "" {
			said := textOf(r.Message.steps.Get(object))
			if r.Message.IsZero() && field.inStatus() {
				said = textOf(usualMessage().Get(object))
			}
			return strings.TrimSuffix(field.source+" is "+value+": "+said, ": "), true
		}
	}
	return "", false
}

func (r *Row) matches(c *condition) bool {
	return r.Is.match(c.status) && r.Conditions.match(c.kind) && (len(r.Reasons) == 0 || r.Reasons.match(c.reason))
}

// valueAt is empty if the row does not apply to the field.
func (r *Row) valueAt(field Path, object map[string]any) string {
	if r.Below.IsZero() {
		return find(object, field.steps, r.Is)
	}
	bound, hasBound := numberOf(r.Below.steps.Get(object))
	count, hasCount := numberOf(field.steps.Get(object))
	if !hasBound || !hasCount && r.IfPresent || count >= bound {
		return ""
	}
	return textOf(count) + " of " + textOf(bound)
}

// Suspension returns spec.suspend or spec.paused, if one of them is true.
func Suspension(object map[string]any) string {
	for _, p := range suspensions() {
		if p.steps.Get(object) == true {
			return p.source
		}
	}
	return ""
}

// Refusal returns the message of a current Ready or Synced that is False, unless its reason or Reconciling reports
// work. While a controller is at work that may mean anything, but at the end of a pass it is the outcome.
func (r Reader) Refusal(object map[string]any) (message string, refused bool) {
	conditions := r.statusOf(object).conditions
	reportsWork := func(c condition) bool {
		for _, row := range r.rows(false) {
			if len(row.Reasons) > 0 && row.matches(&c) {
				return row.Means.state() == Working
			}
		}
		return false
	}
	isRefusal := func(c condition) bool {
		return (c.kind == "ready" || c.kind == "synced") && c.status == "false" && !reportsWork(c)
	}
	isAtWork := func(c condition) bool {
		return c.kind == "reconciling" && c.status == "true" && !strings.Contains(c.reason, "retry")
	}
	at := slices.IndexFunc(conditions, isRefusal)
	if at < 0 || slices.ContainsFunc(conditions, isAtWork) {
		return "", false
	}
	return conditions[at].message(), true
}

// Sign stays the same while an object's generation, its reading and the words of its conditions do. A heartbeat does not change it.
func (r Reader) Sign(object map[string]any) [sha256.Size]byte {
	s := r.statusOf(object)
	said := fmt.Appendln(nil, s.generation, r.Read(object))
	for _, c := range s.conditions {
		said = fmt.Appendln(said, c.kind, c.status, c.reason)
	}
	return sha256.Sum256(said)
}
