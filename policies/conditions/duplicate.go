package conditions

import (
	"iter"

	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/internal/text"
	"github.com/statute-dev/statute/policies/rule"
)

// duplicate warns when a write gives a list a second condition of one type.
var duplicate = rule.Check[status.Write]{
	Name:    "conditions/duplicate",
	Summary: "A list has two conditions of one type.",
	Message: "{path} is a second condition of the type {type}, and readers differ in which one they take",
	Remedy:  "replace a condition by its type, as meta.SetStatusCondition does",
	Finds: func(w status.Write) (violations []rule.Violation) {
		stored := map[typeAt]int{}
		for c, count := range countTypes(w.StoredConditions) {
			key := typeAt{c.List.Path.String(), c.Type}
			stored[key] = max(stored[key], count)
		}
		for c, count := range countTypes(w.Conditions) {
			if count > max(1, stored[typeAt{c.List.Path.String(), c.Type}]) {
				violations = append(violations, rule.Violation{Path: c.At.String(), Details: rule.Details{"type": text.Show(c.Type)}})
			}
		}
		return violations
	},
	CEL: rule.CheckCEL{
		Finds: `conditionLists.exists(where, isPrimary(where) && written(where).exists(items, items.exists(condition,
			type(condition) == map && asText(condition.type) != ''
			&& [countOfType(items, condition)].exists(times, times > 1 && stored(where).all(before, countOfType(before, condition) < times)))))`,
		Facts: "countOfType(items, condition) = size(items.filter(other, type(other) == map && has(other.type) && same(other.type, condition.type)))",
	},
}

type typeAt struct{ list, kind string }

// countTypes yields each primary condition, with how many of its type its list has up to there.
func countTypes(all []status.Condition) iter.Seq2[status.Condition, int] {
	return func(yield func(status.Condition, int) bool) {
		counts := map[typeAt]int{}
		for _, c := range all {
			if !c.List.Primary || c.Type == "" {
				continue
			}
			key := typeAt{c.At[:len(c.At)-1].JSON(), c.Type}
			counts[key]++
			if !yield(c, counts[key]) {
				return
			}
		}
	}
}
