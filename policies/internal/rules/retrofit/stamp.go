package retrofit

import (
	"github.com/statute-dev/statute/policies/internal/cel"
	"github.com/statute-dev/statute/policies/internal/check"
	"github.com/statute-dev/statute/policies/internal/fieldpath"
	"github.com/statute-dev/statute/policies/internal/jsonmap"
	"github.com/statute-dev/statute/policies/internal/status"
)

// Stamp keeps the top level at what the controller has reported, and makes up no generation.
func Stamp() check.Edit {
	return check.Edit{
		Rule: Name,
		Makes: check.Of(func(w write) []check.Assignment {
			top := w.stamp()
			if jsonmap.Equal(top, w.Status[status.Field]) {
				return nil
			}
			return []check.Assignment{{At: fieldpath.At("status", status.Field), Value: top}}
		}),
		// The short tests come first: a typed controller drops the stamp, and one that patches keeps it.
		SendsCEL: cel.And("has(object.status) && type(object.status) == map", cel.Or(
			"!has(object.status.observedGeneration) && allAreDatedNow && addedSlot && hasPlaceholder",
			"!(holds(object.status.observedGeneration, generation) && allAreDatedNow) && !topIsTheWriters && (!fewConditions || topDiffers)",
		)),
		Facts: `
allAreDatedNow = hasOnlyMainSlots && allMain(holds(condition.observedGeneration, generation)) && object.status.conditions != []
topDiffers = addedSlot && anyCondition(isStalled(condition))
    ? (anyCondition(isDatedStalled(condition)) ? !topIsLowest(isDatedStalled(condition)) : hasTop)
    : unsettled ? !hasTop && hasPlaceholder
    : addedSlot && readyAreDated ? !topIsLowest(isOwnReady(condition))
    : isInitial ? !hasTop && hasPlaceholder
    : hasTop
topIsTheWriters = hasTop && (topSupplied || !addedSlot && status.observedGeneration != 0 || yieldsToGeneration && top == generation)
isStalled(item) = isOwn(place) && holds(item.type, 'Stalled') && isTrue(item)
isDatedStalled(item) = isStalled(item) && inRange(generationIn(item))
readyAreDated = anyCondition(isOwnReady(condition)) && !anyCondition(isOwnReady(condition) && !inRange(generationIn(condition)))
isInitial = status.all(key, key == 'observedGeneration' || isBlank(status[key])
    || hasInitialStatus && key in initialStatus && same(status[key], initialStatus[key]))
`,
	}
}

// stamp returns the top level that the write should have, or nil for none.
func (w write) stamp() any {
	given := w.Status[status.Field]
	stalled, stalledIsDated := w.Lowest(func(c status.Condition) bool { return status.IsStalled(c) && w.InRange(c.Value) })
	ready, _ := w.Lowest(status.Condition.IsOwnReady)
	switch {
	case w.topIsTheWriters():
		return given
	case w.addedSlot() && stalledIsDated:
		return status.Encode(stalled.Value, w.target.Schema.Top)
	case w.addedSlot() && w.Any(status.IsStalled):
		return nil
	case w.addedSlot() && !w.Unsettled() && w.readyAreDated():
		return status.Encode(ready.Value, w.target.Schema.Top)
	case w.holdsBack() && (w.HasTop() || !w.hasPlaceholder()):
		return given
	case w.holdsBack():
		return int64(0)
	}
	// The controller says "done" and gives no generation, so readers are left where they were.
	return nil
}

// topIsTheWriters also counts the generation that stampFrom has just put there.
func (w write) topIsTheWriters() bool {
	return w.HasTop() && (w.TopSupplied() || !w.addedSlot() && w.Status[status.Field] != int64(0) ||
		w.target.StampsGeneration && w.Top == w.Generation)
}

func (w write) readyAreDated() bool {
	return w.Any(status.Condition.IsOwnReady) && !w.Any(func(c status.Condition) bool { return c.IsOwnReady() && !w.InRange(c.Value) })
}

func (w write) holdsBack() bool { return w.Unsettled() || w.IsInitial(w.target.Schema.Initial) }
