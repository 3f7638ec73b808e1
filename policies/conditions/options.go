// Package conditions checks the form of an object's own conditions.
package conditions

import (
	"slices"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/internal/summary"
)

// Name is the rule's.
const Name = "conditions"

// Options switches the rule on.
type Options struct {
	check.Limited
}

// Default sets no ceiling.
func (o *Options) Default() { o.Limited = check.Unlimited() }

// Name implements check.Options.
func (*Options) Name() string { return Name }

// Bind implements check.Options.
func (*Options) Bind(t check.Target) check.Reader {
	if !t.IsStatus() || !slices.ContainsFunc(t.Schema.Lists, func(l summary.List) bool { return l.Own }) {
		return nil
	}
	return &reader{t}
}

type reader struct{ target check.Target }

// write is a write to /status, or an object at rest.
type write struct {
	status.Write
	implied bool
}

func (r *reader) Read(c check.Request) check.Facts {
	return write{r.target.Status.Read(c.Object, c.Old), r.target.Implied}
}

func (r *reader) Options() cel.Options { return r.target.Status.Options() }

// CEL has a short test that passes a write that leaves the types of conditions as they are. It compares a long list whole.
func CEL() check.RuleCEL {
	return check.RuleCEL{
		Rule: Name,
		Passes: `mainTypesIn(status) == mainTypesIn(storedStatus)
			&& (!hasMorePaths || !hasDeepPaths && !hasTooManyPaths && morePaths.all(path, typesAt(status, path) == typesAt(storedStatus, path)))`,
		Facts: `
typesOf(items, most) = size(items) > most ? dyn(items) : dyn(items.map(item, type(item) == map && !(isRetrofitted && isStatutes(item)), item[?'type']))
mainTypesIn(root) = has(root.conditions) && type(root.conditions) == list ? typesOf(root.conditions, 1024) : dyn([])
typesAt(root, path) = listsIn(root, path).map(items, typesOf(items, 16))
`,
		Changes:   status.Differs,
		Decidable: "fewConditions",
	}
}
