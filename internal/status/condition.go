package status

import (
	"slices"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/injected"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/summary"
)

// Condition is one item of a list of conditions.
type Condition struct {
	List   summary.List
	At     fieldpath.Pointer
	Fields map[string]any
	// Type is empty if it is not a string.
	Type string
	// Value is the generation that it carries, or below 1.
	Value   float64
	IsReady bool

	history *history
}

func (r Reader) conditions(list summary.List, object map[string]any, history *history) []Condition {
	var all []Condition
	list.Path.Child(fieldpath.Each).Walk(object, func(at fieldpath.Pointer, item any) {
		fields, isMap := item.(map[string]any)
		if !isMap || r.Retrofitted && list.IsMain() && injected.Is(item) {
			return
		}
		kind := jsonmap.Text(fields, "type")
		all = append(all, Condition{
			List:    list,
			At:      at,
			Fields:  fields,
			Type:    kind,
			Value:   Number(fields[Field]),
			IsReady: slices.Contains(r.Vocabulary.Ready, kind),
			history: history,
		})
	})
	return all
}

// history indexes the stored conditions at one path of the schema, so that evaluating takes linear time.
type history struct {
	stored []Condition
	values map[typedValue]bool
	// highest has the highest value within 1..generation for each type.
	highest map[string]float64
	// whole is built on demand, since few writes need it.
	whole map[string]bool
}

type typedValue struct {
	kind  string
	value float64
}

func (w Write) newHistory(stored []Condition) *history {
	h := &history{stored: stored, values: map[typedValue]bool{}, highest: map[string]float64{}}
	for _, c := range stored {
		h.values[typedValue{c.Type, c.Value}] = true
		if w.InRange(c.Value) {
			h.highest[c.Type] = max(h.highest[c.Type], c.Value)
		}
	}
	return h
}

// Path is that of the condition's observedGeneration field.
func (c Condition) Path() string { return c.At.Key(Field).String() }

// IsTrue reports whether the condition holds.
func (c Condition) IsTrue() bool { return c.Fields["status"] == "True" }

// IsPrimaryReady is true for a ready condition of the object itself.
func (c Condition) IsPrimaryReady() bool { return c.List.Primary && c.IsReady }

// Changed is true unless the stored object has an equal condition at the same path, at any index.
func (c Condition) Changed() bool {
	h := c.history
	if h.whole == nil {
		h.whole = map[string]bool{}
		for _, stored := range h.stored {
			h.whole[jsonmap.Key(stored.Fields)] = true
		}
	}
	return !h.whole[jsonmap.Key(c.Fields)]
}

// Supplied is true for a value that no stored condition of this type has.
func (c Condition) Supplied() bool {
	return c.Value >= 1 && !c.history.values[typedValue{c.Type, c.Value}]
}

// HighestStored is the highest valid value among the stored conditions of this type, or 0.
func (c Condition) HighestStored() float64 { return c.history.highest[c.Type] }

// First returns the first condition that passes a test.
func (w Write) First(test func(Condition) bool) (Condition, bool) {
	if at := slices.IndexFunc(w.Conditions, test); at >= 0 {
		return w.Conditions[at], true
	}
	return Condition{}, false
}

// Any reports whether some condition passes a test.
func (w Write) Any(test func(Condition) bool) bool { return slices.ContainsFunc(w.Conditions, test) }

// Lowest returns the condition with the lowest value among those that pass a test.
func (w Write) Lowest(test func(Condition) bool) (lowest Condition, found bool) {
	for _, c := range w.Conditions {
		if test(c) && (!found || c.Value < lowest.Value) {
			lowest, found = c, true
		}
	}
	return lowest, found
}

// In these, `where` is one of conditionLists.
const conditionFacts cel.Facts = `
anyIn(found, each item, test) = found.exists(items, items.exists(item, type(item) == map && test))
anyCondition(each where, each condition, test) = conditionLists.exists(where, anyIn(written(where), condition, test))
listsWith(each where, each condition, test) = conditionLists.filter(where, fewConditions && anyIn(written(where), condition, test))
shared filledLists = listsWith(where, condition, true)
anyStoredOfType(where, item, each other, test) = anyIn(stored(where), other, same(asText(other.type), asText(item.type)) && test)
isOneOf(item, types) = has(item.type) && item.type in types
isStatutes(item) = type(item) == map && isOneOf(item, ['Reconciling', 'Stalled']) && asText(item.reason).startsWith('` + injected.ReasonPrefix + `')
isReady(item) = isOneOf(item, readyTypes)
isTrue(item) = holds(item.status, 'True')
isPrimaryReady(where, item) = isPrimary(where) && isReady(item)
isChanged(where, item) = !stored(where).exists(items, item in items)
observedIsLowest(each where, each condition, test) = anyCondition(where, condition, test && generationIn(condition) == observed) && !anyCondition(where, condition, test && generationIn(condition) < observed)
isSupplied(where, item) = [generationIn(item)].exists(value, value >= 1 && isNewValue(where, item, value))
isNewValue(where, item, value) = !anyStoredOfType(where, item, other, generationIn(other) == value)
`
