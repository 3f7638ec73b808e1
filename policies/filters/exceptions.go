package filters

import (
	"slices"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/jsonmap"
)

// exceptionFacts are config.Policy.ExcuseOf in CEL.
const exceptionFacts cel.Facts = `
option exceptions

admits(globs, name) = !has(globs) || name.matches(globs)
applies(exception, checkName) = admits(exception.checks, checkName)
    && (!has(exception.namespaces) || objectNamespace != '' && objectNamespace.matches(exception.namespaces))
    && admits(exception.names, objectName) && admits(exception.users, user) && admits(exception.fieldManagers, fieldManager)
    && (!has(exception.groups) || inGroups(exception.groups, 1500000 / size(exceptions)))
excepted(checkName) = exceptions.exists(exception, applies(exception, checkName))
`

// exceptionRecord is an item of that option. Only a built-in policy needs the first three.
type exceptionRecord struct {
	Name          string         `json:"name,omitempty"`
	Mode          config.Lowered `json:"mode,omitempty"`
	Excuse        string         `json:"excuse,omitempty"`
	Checks        string         `json:"checks,omitempty"`
	Namespaces    string         `json:"namespaces,omitempty"`
	Names         string         `json:"names,omitempty"`
	Users         string         `json:"users,omitempty"`
	Groups        string         `json:"groups,omitempty"`
	FieldManagers string         `json:"fieldManagers,omitempty"`
}

func recordOf(e config.NamedException) exceptionRecord {
	return exceptionRecord{
		Checks:        e.Checks.Regexp(),
		Namespaces:    e.Namespaces.Regexp(),
		Names:         e.Names.Regexp(),
		Users:         e.Users.Regexp(),
		Groups:        e.Groups.JoinedRegexp(),
		FieldManagers: e.FieldManagers.Regexp(),
	}
}

func namedRecordOf(e config.NamedException) exceptionRecord {
	r := recordOf(e)
	// The name ends up inside JSON that CEL puts together.
	r.Name, r.Mode = jsonmap.Key(e.Name), e.Mode
	if e.Mode == config.Lowered(check.Warn) {
		r.Excuse = check.Excuse(e.Name, string(e.Until))
	}
	return r
}

// exceptionsFor is the option for some checks of a row.
func (r *sharedRow) exceptionsFor(checks []string, record func(config.NamedException) exceptionRecord) cel.Value {
	var records []exceptionRecord
	for _, e := range r.excuses {
		if slices.ContainsFunc(checks, e.Checks.Admits) {
			records = append(records, record(e))
		}
	}
	return cel.List(records)
}
