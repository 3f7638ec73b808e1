package status

import (
	"slices"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/summary"
)

// CEL finds the lists of conditions from data, so that one match condition serves every
// shape of status. These bound what it can follow.
const (
	maxPaths = 12
	maxKeys  = 4
)

// listPath is where a schema has a list of conditions, for CEL.
type listPath struct {
	// Outer leads from status to the list that this one is inside, if any, and Inner on from there.
	Outer []string `json:"outer"`
	Inner []string `json:"inner"`
	Is    []string `json:"is"`
}

// pathOf gives a list that lies too deep the flag "deep", and a path to where it would begin.
func pathOf(list summary.List) listPath {
	p := listPath{Outer: []string{}, Inner: list.Path[1:], Is: []string{}}
	if i := slices.Index(p.Inner, fieldpath.Each); i >= 0 && i <= maxKeys {
		p.Outer, p.Inner = p.Inner[:i], p.Inner[i+1:]
	}
	reach := min(len(p.Inner), maxKeys)
	if i := slices.Index(p.Inner[:reach], fieldpath.Each); i >= 0 {
		reach = i
	}
	flag := func(name string, applies bool) {
		if applies {
			p.Is = append(p.Is, name)
		}
	}
	flag("main", list.IsMain())
	flag("own", list.Primary)
	flag("slotted", list.Observed.Exists())
	flag("writable", list.Observed.Writable)
	flag("nested", list.Nested())
	flag("deep", reach < len(p.Inner))
	p.Inner = p.Inner[:reach]
	return p
}

// Options describe the lists and the words. The booleans let the usual shapes do without the code for the others.
func (r Reader) Options() cel.Options {
	var all, beside []listPath
	for _, list := range r.Lists {
		all = append(all, pathOf(list))
		if !list.IsMain() {
			beside = append(beside, pathOf(list))
		}
	}
	some := func(test func(listPath) bool) cel.Value { return cel.Bool(slices.ContainsFunc(all, test)) }
	options := r.Vocabulary.options()
	options["isRetrofitted"] = cel.Bool(r.Retrofitted)
	options["conditionPaths"] = cel.List(all)
	options["morePaths"] = cel.List(beside)
	options["hasMorePaths"] = cel.Bool(len(beside) > 0)
	options["hasOnlyMain"] = cel.Bool(len(all) == 1 && len(beside) == 0)
	options["hasTooManyPaths"] = cel.Bool(len(all) > maxPaths)
	options["hasNestedPaths"] = some(func(p listPath) bool { return len(p.Outer) > 0 })
	options["hasLongPaths"] = some(func(p listPath) bool { return len(p.Outer) > 1 || len(p.Inner) > 1 })
	options["hasDeepPaths"] = some(func(p listPath) bool { return slices.Contains(p.Is, "deep") })
	options["hasOtherLists"] = some(func(p listPath) bool { return !slices.Contains(p.Is, "own") })
	return options
}

// Each of conditionLists has the lists at one path of the schema, in the written and in the stored status.
// The API server compiles each copy of a fact, so one loop serves both.
// Past 64 conditions, comparing them pairwise slows a write well before it exhausts the budget.
const listFacts cel.Facts = `
option isRetrofitted, conditionPaths, morePaths, hasMorePaths, hasOnlyMain, hasTooManyPaths, hasNestedPaths, hasLongPaths, hasDeepPaths, hasOtherLists
hasKey(parent, key) = type(parent) == map && key in parent
below(parent, keys, i, rest) = !hasKey(parent, keys[i]) ? null : !hasLongPaths || size(keys) == i + 1 ? parent[keys[i]] : rest
lookUp(parent, keys) = below(parent, keys, 0, below(parent[keys[0]], keys, 1,
    below(parent[keys[0]][keys[1]], keys, 2, below(parent[keys[0]][keys[1]][keys[2]], keys, 3, null))))
parentsIn(root, path) = hasNestedPaths && path.outer != [] ? [lookUp(root, path.outer)].map(found, type(found) == list ? found : [])[0] : [dyn(root)]
foundIn(parents, path) = parents.map(parent, lookUp(parent, path.inner))
// Too many parents are passed on as they are, and so count as too many conditions.
listsIn(root, path) = [parentsIn(root, path)].map(parents, size(parents) > 64 ? [parents] : foundIn(parents, path).filter(found, type(found) == list))[0]
shared conditionLists = conditionPaths.map(path, {'is': dyn(path.is), 'sides': dyn('main' in path.is || hasOnlyMain
    ? [[mainLists[0]], [mainLists[1]]] : bothSides.map(side, listsIn(side, path)))})
shared mainLists = isRetrofitted ? theirLists : [asList(status.conditions), asList(storedStatus.conditions)]
written(where) = where.sides[0]
stored(where) = where.sides[1]
isPrimary(where) = !hasOtherLists || 'own' in where.is

count(found) = found.map(items, size(items)).sum()
beyondReach(root) = hasDeepPaths && morePaths.exists(path, 'deep' in path.is && [parentsIn(root, path)].exists(parents,
    size(parents) > 64 || foundIn(parents, path).exists(found, !isBlank(found))))
shared fewConditions = !hasTooManyPaths && fewFields && !bothSides.exists(side, beyondReach(side))
    && (hasOnlyMain ? size(mainLists[0]) <= 64 && size(mainLists[1]) <= 64 : [0, 1].all(side, conditionLists.map(where, count(where.sides[side])).sum() <= 64))
`
