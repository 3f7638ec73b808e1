package observedgeneration

import (
	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/internal/summary"
)

// lackFacts are the methods below, by the same names and in the same order.
const lackFacts cel.Facts = `
lacksGeneration(primaryOnly) = (statusLacks(primaryOnly) || someConditionLacks(primaryOnly)) && changes(primaryOnly)
someConditionLacks(primaryOnly) = (needsConditions || !statusCarries) && listsThatLack.exists(where, counts(primaryOnly, where))
statusLacks(primaryOnly) = !statusCarries && (needsObserved || !(isUnreported || someCarries(primaryOnly) || hasNothingToFill(primaryOnly) || isEmpty(primaryOnly)))
changes(primaryOnly) = primaryOnly || isRetrofitted ? changesBeside(primaryOnly ? otherFields : []) : changesStatus
statusCarries = observed >= 1 || setsObserved
shared listsThatLack = listsWith(where, condition, 'slotted' in where.is && !carries(where, condition) && isChanged(where, condition))
isUnreported = observed == -1 || startsAtZero && observedIsZero
someCarries(primaryOnly) = listsThatCarry.exists(where, counts(primaryOnly, where))
shared listsThatCarry = listsWith(where, condition, carries(where, condition))
hasNothingToFill(primaryOnly) = !declaresObserved && !filledLists.exists(where, counts(primaryOnly, where) && 'slotted' in where.is)
isEmpty(primaryOnly) = emptyBeside(primaryOnly ? otherFields : [])
counts(primaryOnly, where) = !primaryOnly || isPrimary(where)
carries(where, condition) = generationIn(condition) >= 1 || edits(where, condition)
readyCarry = hasPrimaryReady && !anyCondition(where, condition, isPrimaryReady(where, condition) && !carries(where, condition))
isRetrofitsOwn = (isRetrofitted && (observedWasAdded || observed < 1 && storedObserved < 1) || observed < 1 && byStatute)
    && !changesBeside(['observedGeneration', 'conditions']) && keepsTheirs
`

// view is a write with or without its edits, and with or without the lists that may be copies.
type view struct {
	statusWrite
	edited, primaryOnly bool
}

func (w statusWrite) primaryView() view { return view{statusWrite: w, edited: true, primaryOnly: true} }

func (v view) lacksGeneration() bool {
	return (v.statusLacks() || v.someConditionLacks()) && v.changes()
}

func (v view) someConditionLacks() bool {
	return (v.needsConditions || !v.statusCarries()) && v.Any(v.lacks)
}

func (v view) statusLacks() bool {
	excused := v.isUnreported() || v.someCarries() || v.hasNothingToFill() || v.isEmpty()
	return !v.statusCarries() && (v.needsObserved || !excused)
}

func (v view) changes() bool { return v.Changes(v.ignored()...) }

func (v view) statusCarries() bool {
	_, setsObserved := v.observedToSet()
	return v.Observed >= 1 || v.edited && setsObserved
}

func (v view) lacks(c status.Condition) bool {
	return v.counts(c) && c.List.Observed.Exists() && !v.carries(c) && c.Changed()
}

func (v view) isUnreported() bool {
	return v.Observed == -1 || v.target.Schema.StartsAtZero() && v.ObservedIsZero()
}

func (v view) someCarries() bool {
	return v.Any(func(c status.Condition) bool { return v.counts(c) && v.carries(c) })
}

func (v view) hasNothingToFill() bool {
	return !v.target.Schema.DeclaresObserved() && !v.Any(func(c status.Condition) bool { return v.counts(c) && c.List.Observed.Exists() })
}

func (v view) isEmpty() bool { return v.Empty(v.ignored()...) }

func (v view) counts(c status.Condition) bool { return !v.primaryOnly || c.List.Primary }

func (v view) carries(c status.Condition) bool {
	_, edits := v.conditionValueToSet(c)
	return c.Value >= 1 || v.edited && edits
}

func (v view) readyCarry() bool {
	return v.Any(status.Condition.IsPrimaryReady) &&
		!v.Any(func(c status.Condition) bool { return c.IsPrimaryReady() && !v.carries(c) })
}

// isRetrofitsOwn is true for a write in which the retrofit, or its undo, made the only change.
func (w statusWrite) isRetrofitsOwn() bool {
	r := w.target.Schema.Retrofit
	mayBeRetrofits := r.IsRecorded && (r.Added.Observed || w.Observed < 1 && w.StoredObserved < 1) || w.Observed < 1 && w.byStatute
	return mayBeRetrofits && !w.Changes(status.Field, summary.ConditionsField) && w.KeepsTheirs()
}

func (v view) ignored() []string {
	if v.primaryOnly {
		return v.otherFields()
	}
	return nil
}
