package config

import (
	"maps"
	"slices"
	"time"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/format"
	"github.com/statute-dev/statute/internal/glob"
	"github.com/statute-dev/statute/internal/text"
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
	for _, c := range Checks() {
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

func (e Exception) hasEnded(now time.Time) bool { return e.Until != "" && !now.Before(e.Until.Time()) }

// NamedException is one as the config has it. Policy is empty for one that all policies share.
type NamedException struct {
	Exception
	Name, Policy string
}

// Path is where the config has it.
func (e NamedException) Path() string {
	if e.Policy == "" {
		return "exceptions." + text.Plain(e.Name)
	}
	return "policies." + text.Plain(e.Policy) + ".exceptions." + text.Plain(e.Name)
}

func enabledAmong(exceptions map[string]Exception, policy string) (enabled []NamedException) {
	for _, name := range slices.Sorted(maps.Keys(exceptions)) {
		if exceptions[name].Enabled {
			enabled = append(enabled, NamedException{exceptions[name], name, policy})
		}
	}
	return enabled
}

// ExcuseOf returns the first exception that covers a check's finding.
func (p *Policy) ExcuseOf(checkName string, r check.Request) (NamedException, bool) {
	for _, e := range p.Excuses {
		if e.Checks.Admits(checkName) && e.coversObject(r) && e.coversWriter(r) {
			return e, true
		}
	}
	return NamedException{}, false
}

func (e Exception) coversObject(r check.Request) bool {
	return e.Resources.Admits(r.Resource.GroupResource().String()) &&
		(len(e.Namespaces) == 0 || r.Namespace != "" && e.Namespaces.Match(r.Namespace)) &&
		e.Names.Admits(r.Name)
}

func (e Exception) coversWriter(r check.Request) bool {
	if r.AtRest {
		return len(e.Users)+len(e.Groups)+len(e.FieldManagers) == 0
	}
	return e.Users.Admits(r.User) &&
		e.FieldManagers.Admits(r.FieldManager) &&
		(len(e.Groups) == 0 || slices.ContainsFunc(r.Groups, e.Groups.Match))
}
