package readiness

import (
	"slices"

	"github.com/statute-dev/statute/policies/glob"
)

// Suggest returns a dialect by which an unclear object is ready, for someone who knows that it is. It is false for
// a kind that some dialect knows, and where the status has no condition that holds. Failures go first, so it hides none.
func (r Reader) Suggest(kind Kind, object map[string]any) (Dialect, bool) {
	conditions := r.statusOf(object).conditions
	at := slices.IndexFunc(conditions, func(c condition) bool { return c.status == "true" && c.kind != "" })
	if r.IsKnown() || r.Read(object).State != Unclear || at < 0 {
		return Dialect{}, false
	}
	isTrue := literals("True")
	return Dialect{
		Match: Match{Groups: glob.New(kind.Group), Kinds: glob.New(kind.Name)},
		Rows: []Row{
			{Conditions: Words{newWord("*Fail*"), newWord("*Error*"), newWord("Degraded"), newWord("Stalled")}, Is: isTrue, Means: "Failing"},
			{Conditions: literals("Ready"), Is: Words{newWord("!True")}, Means: "Working"},
			{Conditions: literals(textOf(conditions[at].fields["type"])), Is: isTrue, Means: "Ready"},
		},
	}, true
}
