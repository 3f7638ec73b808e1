package glob

import (
	"slices"

	"github.com/statute-dev/statute/policies/internal/expr"
)

// Subjects names the authors of requests.
type Subjects struct {
	Users  []Pattern `json:"users"`
	Groups []Pattern `json:"groups"`
}

// SubjectSet is compiled Subjects.
type SubjectSet struct{ users, groups Set }

// CompileSubjects returns the union of its arguments.
func CompileSubjects(all ...Subjects) SubjectSet {
	var users, groups []Pattern
	for _, s := range all {
		users, groups = append(users, s.Users...), append(groups, s.Groups...)
	}
	return SubjectSet{Compile(users), Compile(groups)}
}

// Match reports whether the user, or one of the groups, is named.
func (s SubjectSet) Match(user string, groups []string) bool {
	return s.users.Match(user) || slices.ContainsFunc(groups, s.groups.Match)
}

// Filter is Match in CEL, for the request's author.
func (s SubjectSet) Filter() expr.Expr {
	return expr.Or(s.users.Filter(expr.User), expr.Exists(expr.Groups, "grp", s.groups.Filter("grp")))
}
