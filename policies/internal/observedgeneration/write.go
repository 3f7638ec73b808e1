package observedgeneration

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"

	"github.com/statute-dev/statute/policies/internal/facts"
	"github.com/statute-dev/statute/policies/internal/fieldpath"
	"github.com/statute-dev/statute/policies/internal/rule"
)

const (
	field            = facts.GenerationField
	topPath          = "status." + field
	decimalPattern   = `^-?[0-9]+$`
	maxDecimalLength = 19
)

var decimal = regexp.MustCompile(decimalPattern)

// number reads a slot. Anything but a number or a decimal string is 0, which
// carries nothing.
func number(value any) float64 {
	switch v := value.(type) {
	case int64:
		return float64(v)
	case float64:
		return v
	case string:
		if len(v) <= maxDecimalLength && decimal.MatchString(v) {
			n, _ := strconv.ParseFloat(v, 64)
			return n
		}
	}
	return 0
}

// write is a status write, read once.
type write struct {
	// generation is the stored one. The mutating phase also sees the client's, which may be stale.
	generation  float64
	status, old map[string]any
	top, oldTop float64
	conditions  []condition
}

type condition struct {
	list   list
	at     fieldpath.Pointer
	fields map[string]any
	stored *stored
	// value is 0 in a list without a slot.
	value float64
	ready bool
}

// stored indexes the old conditions of one list, so that judging takes linear time.
type stored struct {
	whole, typeAndValue map[string]bool
	// highest has the highest value within 1..generation for each type.
	highest map[string]float64
}

func (g generations) read(c rule.Change) write {
	generation, _ := rule.Map(c.Old, "metadata")["generation"].(int64)
	w := write{generation: float64(generation), status: rule.Map(c.Object, "status"), old: rule.Map(c.Old, "status")}
	if g.top != facts.NoSlot {
		w.top, w.oldTop = number(w.status[field]), number(w.old[field])
	}
	for _, l := range g.lists {
		old := &stored{whole: map[string]bool{}, typeAndValue: map[string]bool{}, highest: map[string]float64{}}
		eachCondition(l, c.Old, func(_ fieldpath.Pointer, fields map[string]any) {
			old.whole[key(fields)], old.typeAndValue[key(fields["type"], fields[field])] = true, true
			if value, kind := number(fields[field]), key(fields["type"]); w.inRange(value) {
				old.highest[kind] = max(old.highest[kind], value)
			}
		})
		eachCondition(l, c.Object, func(at fieldpath.Pointer, fields map[string]any) {
			kind, isText := fields["type"].(string)
			next := condition{list: l, at: at, fields: fields, stored: old, ready: isText && slices.Contains(g.ready, kind)}
			if l.slotted() {
				next.value = number(fields[field])
			}
			w.conditions = append(w.conditions, next)
		})
	}
	return w
}

func eachCondition(l list, object map[string]any, visit func(fieldpath.Pointer, map[string]any)) {
	l.Path.Child(fieldpath.Each).Walk(object, func(at fieldpath.Pointer, item any) {
		if fields, ok := item.(map[string]any); ok {
			visit(at, fields)
		}
	})
}

// key is equal for equal JSON values, since maps are written in key order.
func key(values ...any) string {
	text, _ := json.Marshal(values)
	return string(text)
}

func (w write) inRange(value float64) bool { return 1 <= value && value <= w.generation }

func (w write) changesStatus() bool { return !rule.Equal(w.status, w.old) }

// topSupplied is true for a value that the writer chose. Resending the stored
// one cannot be told from leaving it out.
func (w write) topSupplied() bool { return w.top >= 1 && w.top != w.oldTop }

func (c condition) supplied() bool {
	return c.value >= 1 && !c.stored.typeAndValue[key(c.fields["type"], c.fields[field])]
}

func (c condition) changed() bool { return c.list.slotted() && !c.stored.whole[key(c.fields)] }

func (c condition) path() string { return c.at.Key(field).String() }

// maxEmptyFields bounds the search in empty, so that CEL can afford it.
const maxEmptyFields = 64

// empty is also true for a status like {parents: []}, which is how a
// controller withdraws its last report.
func (w write) empty() bool {
	for _, value := range w.status {
		if value != nil && !rule.Equal(value, []any{}) && !rule.Equal(value, map[string]any{}) {
			return false
		}
	}
	return len(w.status) <= maxEmptyFields
}
