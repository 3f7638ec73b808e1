package filters

import (
	"encoding/json"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/internal/cel"
)

// table holds the distinct options of the resources that share a match condition, and which of them each resource has.
type table struct {
	options map[*sharedRow]cel.Options
	rows    []cel.Options
	numbers map[string]int
	// numberOf saves working out a row's key again.
	numberOf map[*sharedRow]int

	resources []tabled
	// hasSeveral is true if more than one policy is at work on some resource.
	hasSeveral bool
}

type tabled struct {
	resource schema.GroupVersionResource
	rows     []int
}

func newTable(options map[*sharedRow]cel.Options) *table {
	return &table{options: options, numbers: map[string]int{}, numberOf: map[*sharedRow]int{}}
}

func (t *table) add(target member) {
	var numbers []int
	for _, row := range target.rows {
		if t.options[row] != nil {
			numbers = append(numbers, t.number(row))
		}
	}
	t.hasSeveral = t.hasSeveral || len(numbers) > 1
	t.resources = append(t.resources, tabled{target.Resource, numbers})
}

func (t *table) number(row *sharedRow) int {
	if number, known := t.numberOf[row]; known {
		return number
	}
	key := t.options[row].Key()
	if _, known := t.numbers[key]; !known {
		t.numbers[key] = len(t.rows)
		t.rows = append(t.rows, t.options[row])
	}
	t.numberOf[row] = t.numbers[key]
	return t.numbers[key]
}

func (t *table) isUniform() bool {
	return !slices.ContainsFunc(t.resources, func(r tabled) bool { return !slices.Equal(r.rows, t.resources[0].rows) })
}

// lookup finds the written resource's row, or list of rows. It names only the
// groups that differ from most, and only the resources and versions that differ from theirs.
func (t *table) lookup() cel.Expr {
	steps := []struct {
		field string
		of    func(schema.GroupVersionResource) string
	}{
		{"group", func(r schema.GroupVersionResource) string { return r.Group }},
		{"resource", func(r schema.GroupVersionResource) string { return r.Resource }},
		{"version", func(r schema.GroupVersionResource) string { return r.Version }},
	}
	levels := make([]map[string]any, len(steps))
	var descend func(all []tabled, inherited cel.Expr, keys []string)
	descend = func(all []tabled, inherited cel.Expr, keys []string) {
		depth := len(keys)
		parts := map[string][]tabled{}
		for _, r := range all {
			parts[steps[depth].of(r.resource)] = append(parts[steps[depth].of(r.resource)], r)
		}
		for key, part := range parts {
			path, own := append(slices.Clip(keys), key), t.commonest(part)
			if own != inherited {
				levels[depth] = put(levels[depth], path, json.RawMessage(own))
			}
			if depth+1 < len(steps) {
				descend(part, own, path)
			}
		}
	}
	lookup := t.commonest(t.resources)
	descend(t.resources, lookup, nil)
	var keys cel.Expr
	for depth, step := range steps {
		keys += cel.F("[?request.resource.%s]", step.field)
		if levels[depth] != nil {
			lookup = cel.F("%s%s.orValue(%s)", cel.Escape(cel.Data(levels[depth])), keys, lookup)
		}
	}
	return lookup
}

func (t *table) commonest(all []tabled) cel.Expr {
	counts := map[cel.Expr]int{}
	var best cel.Expr
	for _, r := range all {
		value := cel.Expr(strconv.Itoa(r.rows[0]))
		if t.hasSeveral {
			value = cel.Data(r.rows)
		}
		counts[value]++
		if counts[value] > counts[best] {
			best = value
		}
	}
	return best
}

func put(tree map[string]any, path []string, value json.RawMessage) map[string]any {
	if tree == nil {
		tree = map[string]any{}
	}
	if len(path) == 1 {
		tree[path[0]] = value
		return tree
	}
	below, _ := tree[path[0]].(map[string]any)
	tree[path[0]] = put(below, path[1:], value)
	return tree
}
