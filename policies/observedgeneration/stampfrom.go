package observedgeneration

import (
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/policies/rule"
)

// stampFrom fills the observedGeneration fields that a controller leaves empty, as stampFrom says.
var stampFrom = rule.Edit[statusWrite]{
	Makes: func(w statusWrite) (edits []jsonmap.Assignment) {
		// A repair shows nothing about the controller.
		if w.source == fromNone || w.byStatute || w.source != fromGeneration && !w.Changes() {
			return nil
		}
		// The retrofit sets status.observedGeneration itself, so that unfinished work does not look done.
		if value, ok := w.observedToSet(); ok && value != w.Observed && !w.target.Schema.Retrofit.IsRecorded {
			edits = append(edits, jsonmap.Assignment{At: fieldpath.At("status", status.Field), Value: status.Encode(value, w.target.Schema.Observed)})
		}
		for _, c := range w.Conditions {
			if value, ok := w.conditionValueToSet(c); ok && value != c.Value {
				edits = append(edits, jsonmap.Assignment{At: c.At.Key(status.Field), Value: status.Encode(value, c.List.Observed)})
			}
		}
		return edits
	},
	CEL: rule.EditCEL{
		On: "setsFromGeneration || setsFromStatus || setsObservedFromConditions",
		Sends: `(setsFromGeneration && (!fewConditions || !isRetrofitted && setsObserved && observed != generation || anyCondition(where, condition, generationIn(condition) != generation && edits(where, condition)))
			|| setsFromStatus && changesStatus && (!fewConditions || anyCondition(where, condition, generationIn(condition) != observed && edits(where, condition)))
			|| setsObservedFromConditions && !isRetrofitted && changesStatus && (!fewConditions || setsObserved && !observedIsLowest(where, condition, isReadyWithGeneration(condition)))) && !byStatute`,
		Facts: `
setsObserved = (setsObservedFromGeneration && size(status) > (observedIsZero ? 1 : 0) || setsObservedFromConditions && anyCondition(where, condition, isReady(condition) && inRange(generationIn(condition))))
    && !observedIsSupplied
isReadyWithGeneration(item) = isReady(item) && generationIn(item) >= 1
edits(where, item) = (setsFromGeneration && (isChanged(where, item) || 'main' in where.is && isReady(item) && settled) || setsFromStatus && inRange(observed))
    && 'writable' in where.is && !isSupplied(where, item)
shared settled = fewConditions && !notReady
`,
	},
}

func (w statusWrite) observedToSet() (float64, bool) {
	if !w.target.Schema.Observed.Writable || w.ObservedIsSupplied() {
		return 0, false
	}
	switch w.source {
	case fromGeneration:
		// A wiped status describes no generation, with or without the retrofit's observedGeneration 0.
		return w.Generation, len(w.Status) > 1 || len(w.Status) == 1 && !w.ObservedIsZero()
	case fromConditions:
		lowest, _ := w.Lowest(func(c status.Condition) bool { return c.IsReady && c.Value >= 1 })
		return lowest.Value, w.InRange(lowest.Value)
	default:
		return 0, false
	}
}

func (w statusWrite) conditionValueToSet(c status.Condition) (float64, bool) {
	if !c.List.Observed.Writable || c.Supplied() {
		return 0, false
	}
	switch w.source {
	case fromGeneration:
		// An unchanged condition may be another writer's. A ready one must follow, or `kubectl wait` hangs.
		return w.Generation, c.Changed() || c.List.IsMain() && c.IsReady && !w.NotReady()
	case fromStatus:
		return w.Observed, w.InRange(w.Observed)
	default:
		return 0, false
	}
}
