package statuschurn

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/jsonmap"
)

// comparison tells whether two values differ in timestamps alone, or in those and order.
type comparison struct {
	maxHold  time.Duration
	reorders bool
	undo     []jsonmap.Assignment
}

func (c *comparison) alike(n *node, now, was any, at fieldpath.Pointer) bool {
	if jsonmap.Equal(now, was) {
		return true
	}
	if n == nil {
		return false
	}
	switch now := now.(type) {
	case string:
		was, isText := was.(string)
		c.undo = append(c.undo, jsonmap.Assignment{At: at, Value: was})
		return isText && (n.timestamp == transition || n.timestamp == heartbeat && c.held(now, was))
	case []any:
		was, _ := was.([]any)
		if !c.reorders || !n.unordered {
			return c.alikeItems(n.items, now, was, at)
		}
		c.undo = append(c.undo, jsonmap.Assignment{At: at, Value: was})
		inner := comparison{maxHold: c.maxHold, reorders: true}
		return inner.alikeItems(n.items, sorted(n.items, now), sorted(n.items, was), at)
	case map[string]any:
		was, _ := was.(map[string]any)
		for key, value := range now {
			if stored, had := was[key]; !had || !c.alike(n.fields[key], value, stored, at.Key(key)) {
				return false
			}
		}
		return was != nil && len(now) == len(was)
	}
	return false
}

func (c *comparison) alikeItems(n *node, now, was []any, at fieldpath.Pointer) bool {
	if was == nil || len(now) != len(was) {
		return false
	}
	for i := range now {
		if !c.alike(n, now[i], was[i], at.Index(i)) {
			return false
		}
	}
	return true
}

// held is false for text that is no time, because nothing would bound its hold.
func (c *comparison) held(now, was string) bool {
	to, err1 := time.Parse(time.RFC3339, now)
	from, err2 := time.Parse(time.RFC3339, was)
	return err1 == nil && err2 == nil && to.Sub(from).Abs() < c.maxHold
}

// sorted puts alike items at the same index: by what they say, and then by their heartbeats.
func sorted(n *node, items []any) []any {
	type keyed struct {
		key  string
		item any
	}
	all := make([]keyed, len(items))
	for i, item := range items {
		all[i] = keyed{canonical(n, item, false) + canonical(n, item, true), item}
	}
	slices.SortFunc(all, func(a, b keyed) int { return cmp.Compare(a.key, b.key) })
	ordered := slices.Clone(items)
	for i := range all {
		ordered[i] = all[i].item
	}
	return ordered
}

func canonical(n *node, value any, withHeartbeats bool) string {
	if n == nil {
		return jsonmap.Key(value)
	}
	var parts []string
	switch typed := value.(type) {
	case string:
		if n.timestamp == transition || n.timestamp == heartbeat && !withHeartbeats {
			return "time"
		}
	case []any:
		for _, item := range typed {
			parts = append(parts, canonical(n.items, item, withHeartbeats))
		}
		if n.unordered {
			slices.Sort(parts)
		}
		return "[" + strings.Join(parts, ",") + "]"
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(typed)) {
			parts = append(parts, jsonmap.Key(key)+canonical(n.fields[key], typed[key], withHeartbeats))
		}
		return "{" + strings.Join(parts, ",") + "}"
	}
	return jsonmap.Key(value)
}

// maxLevels is how many maps deep CEL compares. The compiler writes each level out.
const maxLevels = 4

// alikeFacts is alike in CEL. Where a value is too large or too deep to compare, the answer is `unsure`.
// An item that differs from the one in its place is tried against its own list and the stored one, and must have as many alike in both.
const alikeFacts cel.Facts = `
option damps, maxHold, restlessFields, transitionPaths, heartbeatPaths, unorderedPaths, listPaths, branchPaths
option goesBelowLevel1, goesBelowLevel2, goesBelowLevel3, goesBelowLevel4
alikeStatus(reorders, unsure) = alike(1, status, storedStatus, '', 64, reorders, unsure)
alike(level, now, was, prefix, room, reorders, unsure) = level == 5 ? unsure
    : size(now) == size(was) && (size(now) > 64 ? unsure : now.all(key, key in was
    && (same(now[key], was[key]) || [prefix + key].exists(path, isMovedTime(path, now[key], was[key]) || path in branchPaths
        && (!(path in listPaths) || type(now[key]) == list && type(was[key]) == list)
        && [[now[key], was[key]].map(side, path in listPaths ? side : dyn([side]))].exists(sides,
            alikeItems(level, sides[0], sides[1], path, room, reorders, unsure))))))
alikeItems(level, now, was, path, room, reorders, unsure) = size(now) == size(was) && (size(now) > room ? unsure
    : indexesFor(size(now)).all(i, i >= size(now) || same(now[i], was[i]) || [now[i]].exists(item,
        [(reorders && path in unorderedPaths ? [dyn(now), dyn(was)] : [dyn([item]), dyn([was[i]])]).map(side, size(side.filter(other,
            haveOneType(item, other) ? same(item, other) || goesBelow(level) && alike(level + 1, item, other, path + '.', room / size(now), reorders, unsure)
            : type(item) != map && same(item, other))))].exists(both, both[0] == both[1]))))
indexesFor(length) = length <= 4 ? [0, 1, 2, 3] : indexes
goesBelow(level) = level == 1 && goesBelowLevel1 || level == 2 && goesBelowLevel2 || level == 3 && goesBelowLevel3 || level == 4 && goesBelowLevel4
haveOneType(one, other) = one[?'type'] in [other[?'type']] && type(one) == map && type(other) == map
isMovedTime(path, now, was) = type(now) == string && type(was) == string && (path in transitionPaths || path in heartbeatPaths && isHeld(now, was))
isHeld(now, was) = [now, was].all(time, size(time) <= 40 && time.matches(timePattern))
    && timestamp(now) < timestamp(was) + duration(maxHold) && timestamp(was) < timestamp(now) + duration(maxHold)
timePattern = '^[1-8][0-9]{3}-((0[1-9]|1[0-2])-(0[1-9]|[12][0-9])|(0[13-9]|1[0-2])-30|(0[13578]|1[02])-31)'
    + 'T([01][0-9]|2[0-3])(:[0-5][0-9]){2}([.][0-9]+)?(Z|[+-]([01][0-9]|2[0-3]):[0-5][0-9])$'
`

// indexes counts to 64, since CEL has no range.
func indexes() cel.Facts {
	all := make([]int, 64)
	for i := range all {
		all[i] = i
	}
	return cel.Define("indexes", cel.Data(all))
}
