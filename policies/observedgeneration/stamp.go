package observedgeneration

import (
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/policies/rule"
)

// stampFrom fills the slots that a controller leaves empty, as stampFrom says.
var stampFrom = rule.Edit[write]{
	Makes: func(w write) (stamps []jsonmap.Assignment) {
		// A repair shows nothing about the controller.
		if w.source == fromNone || w.byStatute || w.source != fromGeneration && !w.Changes() {
			return nil
		}
		// The retrofit keeps the top level from what is unfinished.
		if value, ok := w.topStamp(); ok && value != w.Top && !w.target.Schema.Retrofit.Marked {
			stamps = append(stamps, jsonmap.Assignment{At: fieldpath.At("status", status.Field), Value: status.Encode(value, w.target.Schema.Top)})
		}
		for _, c := range w.Conditions {
			if value, ok := w.conditionStamp(c); ok && value != c.Value {
				stamps = append(stamps, jsonmap.Assignment{At: c.At.Key(status.Field), Value: status.Encode(value, c.List.Slot)})
			}
		}
		return stamps
	},
	CEL: rule.EditCEL{
		On: "stampsFromGeneration || stampsFromTop || stampsTopFromConditions",
		Sends: `(stampsFromGeneration && (!fewConditions || !isRetrofitted && stampsTop && top != generation || anyCondition(where, condition, generationIn(condition) != generation && stamps(where, condition)))
			|| stampsFromTop && changesStatus && (!fewConditions || anyCondition(where, condition, generationIn(condition) != top && stamps(where, condition)))
			|| stampsTopFromConditions && !isRetrofitted && changesStatus && (!fewConditions || stampsTop && !topIsLowest(where, condition, isDatedReady(condition)))) && !byStatute`,
		Facts: `
stampsTop = (stampsTopFromGeneration && size(status) > (topIsZero ? 1 : 0) || stampsTopFromConditions && anyCondition(where, condition, isReady(condition) && inRange(generationIn(condition))))
    && !topSupplied
isDatedReady(item) = isReady(item) && generationIn(item) >= 1
stamps(where, item) = (stampsFromGeneration && (isChanged(where, item) || 'main' in where.is && isReady(item) && settled) || stampsFromTop && inRange(top))
    && 'writable' in where.is && !isSupplied(where, item)
shared settled = fewConditions && !unsettled
`,
	},
}

func (w write) topStamp() (float64, bool) {
	if !w.target.Schema.Top.Writable || w.TopSupplied() {
		return 0, false
	}
	switch w.source {
	case fromGeneration:
		// A wiped status describes no generation, with or without the retrofit's placeholder.
		return w.Generation, len(w.Status) > 1 || len(w.Status) == 1 && !w.TopIsZero()
	case fromConditions:
		lowest, _ := w.Lowest(func(c status.Condition) bool { return c.IsReady && c.Value >= 1 })
		return lowest.Value, w.InRange(lowest.Value)
	default:
		return 0, false
	}
}

func (w write) conditionStamp(c status.Condition) (float64, bool) {
	if !c.List.Slot.Writable || c.Supplied() {
		return 0, false
	}
	switch w.source {
	case fromGeneration:
		// An unchanged condition may be another writer's. A ready one must follow, or `kubectl wait` hangs.
		return w.Generation, c.Changed() || c.List.IsMain() && c.IsReady && !w.Unsettled()
	case fromTop:
		return w.Top, w.InRange(w.Top)
	default:
		return 0, false
	}
}
