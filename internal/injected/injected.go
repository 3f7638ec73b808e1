// Package injected describes the one condition that the retrofit may keep in a status, and that all else passes over.
package injected

import (
	"slices"
	"strings"
)

// ReasonPrefix starts its reason.
const ReasonPrefix = "Statute"

// Time is its lastTransitionTime, so that it never differs by when it was made.
const Time = "1970-01-01T00:00:00Z"

// The types that kstatus waits on, and gives up on.
const (
	Reconciling = "Reconciling"
	Stalled     = "Stalled"
)

// Condition returns it for a state of health, such as "working".
func Condition(conditionType, state, message string) map[string]any {
	reason := ReasonPrefix + strings.ToUpper(state[:1]) + state[1:]
	return map[string]any{"type": conditionType, "status": "True", "reason": reason, "message": message, "lastTransitionTime": Time}
}

// Values lists what each of its fields can be. The message stands for any.
func Values() map[string][]string {
	return map[string][]string{
		"type":               {Reconciling, Stalled},
		"status":             {"True"},
		"reason":             {"StatuteSilent", "StatuteWorking", "StatuteUnclear", "StatuteFailing", "StatuteStalled"},
		"message":            {"x"},
		"lastTransitionTime": {Time},
	}
}

// Is reports whether an item of status.conditions is that one.
func Is(item any) bool {
	c, _ := item.(map[string]any)
	reason, _ := c["reason"].(string)
	return strings.HasPrefix(reason, ReasonPrefix) && (c["type"] == Reconciling || c["type"] == Stalled)
}

// Without returns the controller's conditions. It copies the list only if it has another.
func Without(conditions []any) []any {
	if !slices.ContainsFunc(conditions, Is) {
		return conditions
	}
	return slices.DeleteFunc(slices.Clone(conditions), Is)
}
