package observedgeneration

import (
	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/internal/summary"
)

// lackFacts are the methods below, by the same names and in the same order.
const lackFacts cel.Facts = `
lacksInAnyList = lacksGeneration(false)
lacksInOwnLists = lacksGeneration(true)
lacksGeneration(ownOnly) = (topLacks(ownOnly) || someConditionLacks(ownOnly)) && changes(ownOnly)
someConditionLacks(ownOnly) = (needsConditions || !topCarries) && anyCondition(where, condition, lacks(ownOnly, where, condition))
topLacks(ownOnly) = !topCarries && (needsTop || !(isUnreported || someCarries(ownOnly) || hasNothingToFill(ownOnly) || isEmpty(ownOnly)))
changes(ownOnly) = ownOnly || isRetrofitted ? changesBeside(ownOnly ? otherFields : []) : changesStatus
topCarries = top >= 1 || stampsTop
lacks(ownOnly, where, item) = counts(ownOnly, where) && 'slotted' in where.is && !carries(where, item) && isChanged(where, item)
isUnreported = top == -1 || startsAtZero && topIsZero
someCarries(ownOnly) = anyCondition(where, condition, counts(ownOnly, where) && carries(where, condition))
hasNothingToFill(ownOnly) = !ownsTop && !anyCondition(where, condition, counts(ownOnly, where) && 'slotted' in where.is)
isEmpty(ownOnly) = emptyBeside(ownOnly ? otherFields : [])
counts(ownOnly, where) = !ownOnly || isOwn(where)
carries(where, item) = generationIn(item) >= 1 || stamps(where, item)
readyCarry = anyCondition(where, condition, isOwnReady(where, condition))
    && !anyCondition(where, condition, isOwnReady(where, condition) && !carries(where, condition))
isRetrofitsOwn = (isRetrofitted && (topWasAdded || top < 1 && storedTop < 1) || top < 1 && byStatute)
    && !changesBeside(['observedGeneration', 'conditions']) && keepsTheirs
`

// view is a write with or without its stamps, and with or without the lists that may be copies.
type view struct {
	write
	stamped, ownOnly bool
}

func (w write) ownView() view { return view{write: w, stamped: true, ownOnly: true} }

func (v view) lacksGeneration() bool { return (v.topLacks() || v.someConditionLacks()) && v.changes() }

func (v view) someConditionLacks() bool {
	return (v.needsConditions || !v.topCarries()) && v.Any(v.lacks)
}

func (v view) topLacks() bool {
	excused := v.isUnreported() || v.someCarries() || v.hasNothingToFill() || v.isEmpty()
	return !v.topCarries() && (v.needsTop || !excused)
}

func (v view) changes() bool { return v.Changes(v.ignored()...) }

func (v view) topCarries() bool {
	_, stampsTop := v.topStamp()
	return v.Top >= 1 || v.stamped && stampsTop
}

func (v view) lacks(c status.Condition) bool {
	return v.counts(c) && c.List.Slot.Exists() && !v.carries(c) && c.Changed()
}

func (v view) isUnreported() bool {
	return v.Top == -1 || v.target.Schema.StartsAtZero() && v.TopIsZero()
}

func (v view) someCarries() bool {
	return v.Any(func(c status.Condition) bool { return v.counts(c) && v.carries(c) })
}

func (v view) hasNothingToFill() bool {
	return !v.target.Schema.OwnsTop() && !v.Any(func(c status.Condition) bool { return v.counts(c) && c.List.Slot.Exists() })
}

func (v view) isEmpty() bool { return v.Empty(v.ignored()...) }

func (v view) counts(c status.Condition) bool { return !v.ownOnly || c.List.Own }

func (v view) carries(c status.Condition) bool {
	_, stamps := v.conditionStamp(c)
	return c.Value >= 1 || v.stamped && stamps
}

func (v view) readyCarry() bool {
	return v.Any(status.Condition.IsOwnReady) &&
		!v.Any(func(c status.Condition) bool { return c.IsOwnReady() && !v.carries(c) })
}

// isRetrofitsOwn is true for a write in which the retrofit, or its undo, made the only change.
func (w write) isRetrofitsOwn() bool {
	r := w.target.Schema.Retrofit
	mayRestamp := r.Marked && (r.Added.Slot || w.Top < 1 && w.StoredTop < 1) || w.Top < 1 && w.byStatute
	return mayRestamp && !w.Changes(status.Field, summary.ConditionsField) && w.KeepsTheirs()
}

func (v view) ignored() []string {
	if v.ownOnly {
		return v.otherFields()
	}
	return nil
}
