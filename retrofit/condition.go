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
	"github.com/statute-dev/statute/internal/managed"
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

// withCondition is step 2. It returns the controller's status, with the injected condition if one is needed and fits.
func (w statusWrite) withCondition(result health.Result, conditionType string) map[string]any {
	fields := without(w.theirs)
	theirs, isList := fields[listField].([]any)
	if !isList && fields[listField] != nil {
		return fields
	}
	if w.needsCondition(result.State, conditionType, theirs) && w.hasRoomFor(conditionType, theirs) {
		own := injectedCondition(result, conditionType, w.Version.Retrofit.Room)
		fields[listField] = append(slices.Clip(theirs), asStored(own, w.change.Old))
	}
	return fields
}

// isStalled is true for a failure that is known to be this generation's. Helm gives up at once on the
// condition Stalled, so that also needs a current status.observedGeneration, which the next change of spec outdates.
func isStalled(result health.Result) bool {
	return result.State == health.Stalled && result.HasGeneration
}

func (s Mutator) needsCondition(state health.State, conditionType string, theirs []any) bool {
	added := s.Version.Retrofit.Added
	isAwaited := state.IsUnfinished() || state == health.Silent && added.Waiting
	if !added.Translate || !isAwaited {
		return false
	}
	if conditionType == injected.Stalled {
		return verdictOn(theirs) != kstatus.FailedStatus
	}
	return verdictOn(theirs) == kstatus.CurrentStatus
}

func (s Mutator) hasRoomFor(conditionType string, theirs []any) bool {
	hasType := func(item any) bool { return fieldpath.Path{"type"}.Get(item) == conditionType }
	return int64(len(theirs)) < s.Version.Retrofit.Room.MaxItems && !slices.ContainsFunc(theirs, hasType) && !jsonmap.RepeatsType(theirs)
}

func injectedCondition(result health.Result, conditionType string, room summary.Room) map[string]any {
	message := []rune(cmp.Or(result.Message, string(result.State)))
	message = message[:min(int64(len(message)), room.MaxMessage)]
	return without(injected.Condition(conditionType, string(result.State), string(message)), room.LeftOut...)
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

// withoutInjected returns a copy of an object's status without Statute's condition, and without a list that held nothing else.
func withoutInjected(object map[string]any, r summary.Retrofit) map[string]any {
	fields := without(jsonmap.Map(object, "status"))
	all := jsonmap.List(fields, listField)
	switch theirs := injected.Without(all); {
	case r.OnlyInjectedConditions:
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
	injectedType := jsonmap.Text(stored[at].(map[string]any), "type")
	key := managed.Item("type", injectedType)
	appliers := slices.DeleteFunc(clientsOwning(object, "status", listField, key), func(o managed.Owner) bool { return !o.Applies() })
	if len(appliers) == 0 {
		return object
	}
	isApplied := func(name string) bool {
		return name == "type" || slices.ContainsFunc(appliers, func(o managed.Owner) bool { return o.Owns("status", listField, key, name) })
	}
	conditions := slices.Clone(jsonmap.List(object, "status", listField))
	for i, item := range conditions {
		if written, _ := item.(map[string]any); written["type"] == injectedType {
			written = maps.Clone(written)
			maps.DeleteFunc(written, func(name string, _ any) bool { return !isApplied(name) })
			conditions[i] = written
		}
	}
	status := without(jsonmap.Map(object, "status"))
	status[listField] = conditions
	object = maps.Clone(object)
	object["status"] = status
	return object
}
