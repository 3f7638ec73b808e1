// Package exception lowers the mode of some findings.
package exception

import (
	"slices"
	"time"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/format"
	"github.com/statute-dev/statute/internal/glob"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/text"
	"github.com/statute-dev/statute/policies/rules"
)

// Exception applies to a finding that meets each of its lists that is given.
type Exception struct {
	Enabled bool     `json:"enabled"`
	Reason  string   `json:"reason"`
	Mode    Lowered  `json:"mode"`
	Until   Deadline `json:"until,omitempty"`

	Checks        glob.List `json:"checks"`
	Resources     glob.List `json:"resources"`
	Namespaces    glob.List `json:"namespaces"`
	Names         glob.List `json:"names"`
	Users         glob.List `json:"users"`
	Groups        glob.List `json:"groups"`
	FieldManagers glob.List `json:"fieldManagers"`
}

// Lowered is a mode below Enforce.
type Lowered string

// Values lists the choices.
func (Lowered) Values() []string { return []string{string(check.Audit), string(check.Warn)} }

// Deadline is a date, which stands for its start in UTC, or a time.
type Deadline string

// Format gives the pattern and its meaning.
func (Deadline) Format() (pattern, want string) {
	return `^([0-9]{4}-[0-9]{2}-[0-9]{2}(T[0-9:.]+(Z|[+-][0-9]{2}:[0-9]{2}))?)?$`, "a date such as 2027-03-01, or an RFC 3339 time"
}

// Time is zero for no deadline, and for one that is not in the calendar.
func (d Deadline) Time() time.Time {
	layout := time.RFC3339
	if len(d) == len(time.DateOnly) {
		layout = time.DateOnly
	}
	at, _ := time.Parse(layout, string(d))
	return at
}

// Default only logs.
func (e *Exception) Default() { *e = Exception{Enabled: true, Mode: Lowered(check.Audit)} }

// Validate refuses an exception that is unexplained, or covers everything or nothing.
func (e Exception) Validate() *format.Invalid {
	switch {
	case !e.Enabled:
		return nil
	case e.Reason == "":
		return &format.Invalid{Field: "reason", Reason: "is required; say why the exception exists"}
	case len(slices.Concat(e.Checks, e.Resources, e.Namespaces, e.Names, e.Users, e.Groups, e.FieldManagers)) == 0:
		return &format.Invalid{Reason: "would cover every finding; give checks, resources, namespaces, names, users, groups or fieldManagers"}
	case e.Until != "" && e.Until.Time().IsZero():
		return &format.Invalid{Field: "until", Reason: text.Show(string(e.Until)) + " is not in the calendar"}
	}
	var checks []string
	for _, c := range rules.Checks() {
		checks = append(checks, c.Name)
	}
	for _, pattern := range e.Checks {
		if !slices.ContainsFunc(checks, pattern.Match) {
			nearest := text.Nearest(pattern.String(), checks)
			return &format.Invalid{Field: "checks", Reason: text.Show(pattern.String()) + " matches no check; the nearest is " + text.Show(nearest)}
		}
	}
	return nil
}

// Named is an exception in force.
type Named struct {
	Name string
	Exception
}

// Ended reports whether the deadline has come.
func (e Exception) Ended(now time.Time) bool { return e.Until != "" && !now.Before(e.Until.Time()) }

// List has the exceptions with the lowest mode first.
type List []Named

// Find returns the first exception for a check's finding. An object at rest has no writer, and so meets no list of them.
func (l List) Find(name string, c check.Request, atRest bool) (Named, bool) {
	for _, e := range l {
		namesWriter := len(e.Users)+len(e.Groups)+len(e.FieldManagers) > 0
		if e.Checks.Admits(name) &&
			e.Resources.Admits(c.Resource.GroupResource().String()) &&
			(len(e.Namespaces) == 0 || c.Namespace != "" && e.Namespaces.Match(c.Namespace)) &&
			e.Names.Admits(c.Name) &&
			(!atRest || !namesWriter) &&
			e.Users.Admits(c.User) &&
			e.FieldManagers.Admits(c.FieldManager) &&
			(len(e.Groups) == 0 || slices.ContainsFunc(c.Groups, e.Groups.Match)) {
			return e, true
		}
	}
	return Named{}, false
}

// Facts is Find in CEL.
const Facts cel.Facts = `
option exceptions
admits(globs, name) = !has(globs) || name.matches(globs)
applies(exception, checkName) = admits(exception.checks, checkName)
    && (!has(exception.namespaces) || objectNamespace != '' && objectNamespace.matches(exception.namespaces))
    && admits(exception.names, objectName) && admits(exception.users, user) && admits(exception.fieldManagers, fieldManager)
    && (!has(exception.groups) || inGroups(exception.groups, 1500000 / size(exceptions)))
excepted(checkName) = exceptions.exists(exception, applies(exception, checkName))
`

type record struct {
	Name          string  `json:"name,omitempty"`
	Mode          Lowered `json:"mode,omitempty"`
	Excuse        string  `json:"excuse,omitempty"`
	Checks        string  `json:"checks,omitempty"`
	Namespaces    string  `json:"namespaces,omitempty"`
	Names         string  `json:"names,omitempty"`
	Users         string  `json:"users,omitempty"`
	Groups        string  `json:"groups,omitempty"`
	FieldManagers string  `json:"fieldManagers,omitempty"`
}

// Option is the value of `exceptions` for some checks of a resource. A filter needs no names and no modes.
func (l List) Option(resource string, checks []string, named bool) cel.Value {
	var records []record
	for _, e := range l {
		if !e.Resources.Admits(resource) || !slices.ContainsFunc(checks, e.Checks.Admits) {
			continue
		}
		r := record{
			Checks:        e.Checks.Regexp(),
			Namespaces:    e.Namespaces.Regexp(),
			Names:         e.Names.Regexp(),
			Users:         e.Users.Regexp(),
			Groups:        e.Groups.JoinedRegexp(),
			FieldManagers: e.FieldManagers.Regexp(),
		}
		if named {
			// It ends up inside JSON that CEL puts together.
			r.Name, r.Mode = jsonmap.Key(e.Name), e.Mode
		}
		if named && e.Mode == Lowered(check.Warn) {
			r.Excuse = check.Excuse(e.Name, string(e.Until))
		}
		records = append(records, r)
	}
	return cel.List(records)
}
