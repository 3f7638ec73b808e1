package observedgeneration

import (
	"github.com/statute-dev/statute/policies/internal/facts"
	"github.com/statute-dev/statute/policies/internal/fieldpath"
	"github.com/statute-dev/statute/policies/internal/rule"
)

func (g generations) Edit(c rule.Change) []rule.Edit {
	if g.source == fromNone {
		return nil
	}
	w := g.read(c)
	if w.generation < 1 || g.source != fromGeneration && !w.changesStatus() {
		return nil
	}
	var edits []rule.Edit
	if value, ok := g.topStamp(w); ok && value != w.top {
		edits = append(edits, rule.Edit{At: fieldpath.At("status", field), Value: encode(value, g.top)})
	}
	for _, c := range w.conditions {
		if value, ok := g.conditionStamp(w, c); ok && value != c.value {
			edits = append(edits, rule.Edit{At: c.at.Key(field), Value: encode(value, c.list.Slot)})
		}
	}
	return edits
}

func (g generations) topStamp(w write) (float64, bool) {
	if !g.topKept || w.topSupplied() {
		return 0, false
	}
	switch g.source {
	case fromGeneration:
		// A wiped status describes no generation.
		return w.generation, len(w.status) > 0
	case fromConditions:
		lowest := 0.0
		for _, c := range w.conditions {
			if c.ready && c.value >= 1 && (lowest == 0 || c.value < lowest) {
				lowest = c.value
			}
		}
		return lowest, w.inRange(lowest)
	case fromNone, fromTop:
	}
	return 0, false
}

func (g generations) conditionStamp(w write, c condition) (float64, bool) {
	if !c.list.kept {
		return 0, false
	}
	switch g.source {
	case fromGeneration:
		// An unchanged condition may be another writer's.
		return w.generation, c.changed() && !c.supplied()
	case fromTop:
		return w.top, w.inRange(w.top) && !c.supplied()
	case fromNone, fromConditions:
	}
	return 0, false
}

func encode(value float64, slot facts.Slot) any {
	switch {
	case slot == facts.StringSlot:
		return show(value)
	case value == float64(int64(value)):
		return int64(value)
	}
	return value
}
