package observedgeneration

import (
	"maps"
	"slices"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/internal/summary"
	"github.com/statute-dev/statute/policies/rule"
)

// generations is the rule for one version.
type generations struct {
	target rule.Target
	source Source

	requiresAny, needsObserved, needsConditions bool
}

// statusWrite is a write to /status, or an object at rest as though one write had given it its status.
type statusWrite struct {
	status.Write
	*generations
	atRest    bool
	byStatute bool
}

func (g *generations) read(c check.Request) (statusWrite, bool) {
	w := statusWrite{g.target.Status.Read(c.Object, c.Old), g, c.AtRest, status.IsStatutes(c.FieldManager)}
	return w, w.Generation >= 1
}

// otherFields are the fields of status that hold lists other than the object's own.
func (g *generations) otherFields() []string {
	var fields []string
	for _, l := range g.target.Schema.Lists {
		holdsPrimary := func(own summary.List) bool { return own.Primary && own.Path[1] == l.Path[1] }
		if !slices.ContainsFunc(g.target.Schema.Lists, holdsPrimary) && !slices.Contains(fields, l.Path[1]) {
			fields = append(fields, l.Path[1])
		}
	}
	return fields
}

func (g *generations) celOptions() cel.Options {
	v := g.target.Schema
	options := g.target.Status.Options()
	maps.Copy(options, cel.Options{
		"requiresAny":                cel.Bool(g.requiresAny),
		"needsObserved":              cel.Bool(g.needsObserved),
		"needsConditions":            cel.Bool(g.needsConditions),
		"declaresObserved":           cel.Bool(v.DeclaresObserved()),
		"observedWasAdded":           cel.Bool(v.Retrofit.Added.Observed),
		"startsAtZero":               cel.Bool(v.StartsAtZero()),
		"isSchemaless":               cel.Bool(v.IsSchemaless()),
		"erasable":                   cel.Bool(v.Erasable),
		"otherFields":                cel.List(g.otherFields()),
		"setsFromGeneration":         cel.Bool(g.source == fromGeneration),
		"setsFromStatus":             cel.Bool(g.source == fromStatus),
		"setsObservedFromGeneration": cel.Bool(g.source == fromGeneration && v.Observed.Writable),
		"setsObservedFromConditions": cel.Bool(g.source == fromConditions && v.Observed.Writable),
	})
	return options
}

const wayOut = "set it to the generation that the controller read"

// Rule is the whole rule. Its short test passes the usual write, in which every value is the
// generation, and one whose status.observedGeneration stays behind, as Flux's does while it
// works. Every conforming write pays for it, so it shares no fact with the rest.
//
// Tests of a type come last, where the usual write does not reach them. They still guard
// what is before them: CEL drops an error if another term decides the && or the ||.
var Rule = rule.Rule[statusWrite]{
	Name:   Name,
	Checks: []rule.Check[statusWrite]{missing, ahead, regressed},
	Edit:   stampFrom,
	CEL: rule.CEL{
		Decidable: "fewConditions",
		Changes:   status.Differs,
		Passes:    "has(object.status) && type(object.status) == map && observedIsSound && conditionsAreCurrent && moreAreCurrent",
		Facts: `
option requiresAny, needsObserved, needsConditions, declaresObserved, observedWasAdded, startsAtZero, isSchemaless, erasable, otherFields
option setsFromGeneration, setsFromStatus, setsObservedFromGeneration, setsObservedFromConditions
observedIsSound = has(object.status.observedGeneration)
    ? object.status.observedGeneration == generation || observedStaysBehind || object.status.observedGeneration == string(generation)
    : !needsObserved && (!declaresObserved || firstHasGeneration(object.status.conditions))
firstHasGeneration(items) = has(items[0].observedGeneration) && has(items) && type(items) == list && items != [] && type(items[0]) == map
observedStaysBehind = type(object.status.observedGeneration) == int && inRange(object.status.observedGeneration)
    && has(oldObject.status) && type(oldObject.status) == map && holds(oldObject.status.observedGeneration, object.status.observedGeneration)
hasThisGeneration(item) = (has(item.observedGeneration)
    ? item.observedGeneration == generation
    : !needsConditions && has(object.status.observedGeneration)) || type(item) != map
allAreCurrent(items, most) = size(items) <= most && items.all(condition, hasThisGeneration(condition)) || type(items) != list
conditionsAreCurrent = !has(object.status.conditions) || allAreCurrent(object.status.conditions, 1024)
moreAreCurrent = !hasMorePaths || morePaths.all(path, [parentsIn(object.status, path)].exists(parents, size(parents) <= 64
    && foundIn(parents, path).all(found, found == null
        || !(hasDeepPaths && 'deep' in path.is) && allAreCurrent(found, 2048 / size(morePaths) / size(parents)))))
`,
	},
}
