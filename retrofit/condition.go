package retrofit

import (
	"cmp"
	"maps"
	"slices"

	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/injected"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/summary"
)

const listField = summary.ConditionsField

// verdictOn is what kstatus concludes from some conditions alone.
func verdictOn(conditions []any) kstatus.Status {
	if len(conditions) == 0 {
		return kstatus.CurrentStatus
	}
	return health.KstatusOf(map[string]any{listField: conditions}, 1)
}

// condition returns the one that tells kstatus what the reading is, or nil if none is needed or fits.
// mayFail is true if the top level will be current, so that the next change of spec outweighs a Stalled.
func (s Stamper) condition(reading health.Reading, theirs []any, verdict kstatus.Status, mayFail bool) map[string]any {
	r := s.Version.Retrofit
	fails := reading.State == health.Stalled && reading.Dated && mayFail
	waits := reading.State.IsUnfinished() || reading.State == health.Silent && r.Added.Waiting
	if !r.Added.Translate || !waits || verdict != kstatus.CurrentStatus && (!fails || verdict == kstatus.FailedStatus) {
		return nil
	}
	own := ownCondition(reading, fails, r.Room)
	hasType := func(item any) bool { return fieldpath.Path{"type"}.Get(item) == own["type"] }
	if int64(len(theirs)) >= r.Room.MaxItems || slices.ContainsFunc(theirs, hasType) || jsonmap.RepeatsType(theirs) {
		return nil
	}
	return own
}

func ownCondition(reading health.Reading, fails bool, room summary.Room) map[string]any {
	message := []rune(cmp.Or(reading.Message, string(reading.State)))
	message = message[:min(int64(len(message)), room.MaxMessage)]
	conditionType := injected.Reconciling
	if fails {
		conditionType = injected.Stalled
	}
	return without(injected.Condition(conditionType, string(reading.State), string(message)), room.LeftOut...)
}

// asStored returns the stored condition if it says the same, since the schema may have given that one defaults.
func asStored(own map[string]any, old map[string]any) any {
	for _, item := range jsonmap.List(old, "status", listField) {
		stored, _ := item.(map[string]any)
		says := func(field string) bool { return own[field] == nil || stored[field] == own[field] }
		if says("type") && says("status") && says("reason") && says("message") {
			return stored
		}
	}
	return own
}

// withoutOwn returns a copy of an object's status without Statute's condition, and without a list that held nothing else.
func withoutOwn(object map[string]any, r summary.Retrofit) map[string]any {
	fields := without(jsonmap.Map(object, "status"))
	all := jsonmap.List(fields, listField)
	switch theirs := injected.Without(all); {
	case r.OnlyOwnConditions:
		delete(fields, listField)
	case len(theirs) < len(all):
		setOrDelete(fields, listField, theirs, len(theirs) > 0 || slices.Contains(r.Required, listField) || hasClientsList(object))
	}
	return fields
}

// unmerged returns a written object in which a condition that the controller has applied is free of Statute's fields.
// In a map list, the API server merges the two if they have one type.
func unmerged(object, old map[string]any) map[string]any {
	stored := jsonmap.List(old, "status", listField)
	at := slices.IndexFunc(stored, injected.Is)
	if at < 0 {
		return object
	}
	ownType := stored[at].(map[string]any)["type"]
	applied := appliedFields(object, ownType)
	if applied == nil {
		return object
	}
	conditions := slices.Clone(jsonmap.List(object, "status", listField))
	for i, item := range conditions {
		if written, _ := item.(map[string]any); written["type"] == ownType {
			written = maps.Clone(written)
			maps.DeleteFunc(written, func(name string, _ any) bool { return !applied.Has(name) })
			conditions[i] = written
		}
	}
	status := without(jsonmap.Map(object, "status"))
	status[listField] = conditions
	object = maps.Clone(object)
	object["status"] = status
	return object
}
