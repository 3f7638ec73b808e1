// Package conditions checks the form of an object's own conditions.
package conditions

import (
	"slices"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/internal/summary"
	"github.com/statute-dev/statute/policies/rule"
)

// Name is the rule's.
const Name = "conditions"

// Options switches the rule on.
type Options struct {
	check.Limited
}

// Default sets no ceiling.
func (o *Options) Default() { o.Limited = check.Unlimited() }

// Name implements rule.Options.
func (*Options) Name() string { return Name }

// Bind implements rule.Options.
func (*Options) Bind(t rule.Target) *rule.Bound {
	if !t.IsStatus() || !slices.ContainsFunc(t.Schema.Lists, func(l summary.List) bool { return l.Primary }) {
		return nil
	}
	read := func(r check.Request) (status.Write, bool) { return t.Status.Read(r.Object, r.Old), true }
	return Rule.Bind(read, t.Status.Options)
}

// Rule is the whole rule. Its short test passes a write that leaves the types of conditions as they are. It compares a long list whole.
var Rule = rule.Rule[status.Write]{
	Name:   Name,
	Checks: []rule.Check[status.Write]{duplicate, readyDropped},
	CEL: rule.CEL{
		Passes: `mainTypesIn(status) == mainTypesIn(storedStatus)
			&& (!hasMorePaths || !hasDeepPaths && !hasTooManyPaths && morePaths.all(path, typesAt(status, path) == typesAt(storedStatus, path)))`,
		Facts: `
typesOf(items, most) = size(items) > most ? dyn(items) : dyn(items.map(item, type(item) == map && !(isRetrofitted && isStatutes(item)), item[?'type']))
mainTypesIn(root) = has(root.conditions) && type(root.conditions) == list ? typesOf(root.conditions, 1024) : dyn([])
typesAt(root, path) = listsIn(root, path).map(items, typesOf(items, 16))
`,
		Changes:   status.Differs,
		Decidable: "fewConditions",
	},
}
