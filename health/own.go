package health

import (
	"slices"
	"strings"
)

// OwnPrefix starts the reason of the one condition that the retrofit may keep in a status.
const OwnPrefix = "Statute"

// Epoch is that condition's time, so that it never differs by when it was made.
const Epoch = "1970-01-01T00:00:00Z"

// Own returns that condition for a state. Only with fails does it make kstatus give up.
func Own(state State, message string, fails bool) map[string]any {
	kind := "Reconciling"
	if fails {
		kind = "Stalled"
	}
	reason := OwnPrefix + strings.ToUpper(string(state[:1])) + string(state[1:])
	return map[string]any{"type": kind, "status": "True", "reason": reason, "message": message, "lastTransitionTime": Epoch}
}

// OwnValues lists what each of its fields can be. A message stands for any.
func OwnValues() map[string][]string {
	values := map[string][]string{}
	for _, state := range []State{Silent, Working, Unclear, Failing, Stalled} {
		for field, value := range Own(state, "x", state == Stalled) {
			values[field] = append(values[field], textOf(value))
		}
	}
	return values
}

// IsOwn reports whether an item of status.conditions is that one.
func IsOwn(item any) bool {
	c, _ := item.(map[string]any)
	reason, _ := c["reason"].(string)
	return strings.HasPrefix(reason, OwnPrefix) && (c["type"] == "Reconciling" || c["type"] == "Stalled")
}

// Theirs returns the controller's conditions. It copies the list only if it has another.
func Theirs(conditions []any) []any {
	if !slices.ContainsFunc(conditions, IsOwn) {
		return conditions
	}
	return slices.DeleteFunc(slices.Clone(conditions), IsOwn)
}

// RepeatsType reports whether some conditions may be a history, in which the order counts and a new one pushes an old one out.
func RepeatsType(conditions []any) bool {
	seen := map[string]bool{}
	for _, item := range conditions {
		c, _ := item.(map[string]any)
		kind := textOf(c["type"])
		if seen[kind] && kind != "" {
			return true
		}
		seen[kind] = true
	}
	return false
}
