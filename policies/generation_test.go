package policies_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/statute-dev/statute/policies"
)

// status spells out the short names that keep the tables below narrow.
func status(fields string) string {
	return "status: {" + strings.NewReplacer("og:", "observedGeneration:", "Ready+", "type: Ready, status: 'True'",
		"Ready-", "type: Ready, status: 'False'", "Other+", "type: Other, status: 'True'").Replace(fields) + "}"
}

func TestObservedGeneration(t *testing.T) {
	const missing, ahead, regressed = "observed-generation/missing", "observed-generation/ahead", "observed-generation/regressed"
	for name, test := range map[string]struct{ options, schema, other, old, new, want string }{
		"the top level is enough":                     {new: "og: 3, conditions: [{Ready+}]", want: "none"},
		"a value that lags is legal":                  {new: "og: 1", want: "none"},
		"changed conditions that carry one suffice":   {old: "conditions: [{Other+}]", new: "conditions: [{Ready+, og: 3}, {Other+}]", want: "none"},
		"one changed condition without a value fails": {new: "conditions: [{Ready+, og: 3}, {Other+}]", want: "deny " + missing},
		"other fields may change beside a condition":  {old: "conditions: [{Ready+, og: 2}]", new: "x: 1, conditions: [{Ready+, og: 2}]", want: "none"},
		"other fields may change under -1":            {old: "og: -1", new: "og: -1, x: 1", want: "none"},
		"a condition may not hide behind -1":          {old: "og: -1", new: "og: -1, conditions: [{Ready+}]", want: "deny " + missing},
		"status may be wiped":                         {old: "og: 3", want: "none"},
		"a failure report is never denied":            {new: "conditions: [{Ready-}]", want: "warn " + missing},
		"a version without a slot makes it advisory":  {other: noSlot, new: "x: 1", want: "warn " + missing},
		"a value above the generation is denied":      {new: "og: 4", want: "deny " + ahead},
		"so is one in a failure report":               {new: "conditions: [{Ready-, og: 4}]", want: "deny " + ahead},
		"an old value above it blocks nothing":        {old: "og: 9", new: "og: 9, x: 1", want: "none"},
		"a fall from a valid value is advisory":       {old: "og: 3", new: "og: 2", want: "warn " + regressed},
		"a fall from an invalid value is a repair":    {old: "og: 9", new: "og: 3", want: "none"},
		"a decimal string carries":                    {schema: stringSlot, new: "og: '3'", want: "none"},
		"other text does not":                         {schema: stringSlot, new: "og: abc123", want: "deny " + missing},
		"nested conditions are slots":                 {schema: nestedOnly, new: "parents: [{conditions: [{Ready+}]}]", want: "deny " + missing},
		"moving a nested condition changes nothing": {
			schema: nestedOnly, old: "parents: [{conditions: [{Other+}]}]", new: "parents: [{conditions: [{Ready+, og: 3}]}, {conditions: [{Other+}]}]", want: "none",
		},
		"a schema without a slot is not judged":       {schema: noSlot, new: "x: 1", want: "none"},
		"TopLevel demands that slot":                  {options: "require: TopLevel", new: "conditions: [{Ready+, og: 3}]", want: "deny " + missing},
		"but only where it exists":                    {options: "require: Both", schema: conditionsOnly, new: "conditions: [{Ready+, og: 3}]", want: "none"},
		"Conditions demands each changed one":         {options: "require: Conditions", new: "og: 3, conditions: [{Ready+}]", want: "deny " + missing},
		"a stamp that was missed blocks nothing":      {options: "require: Both, stampFrom: TopLevel", new: "og: 3, conditions: [{Ready+}]", want: "none"},
		"wrongly typed fields are judged, not feared": {old: "conditions: x", new: "og: [1], conditions: [1, null]", want: "deny " + missing},
	} {
		t.Run(name, func(t *testing.T) {
			schemas := slices.DeleteFunc([]string{cmp.Or(test.schema, bothSlots), test.other}, func(s string) bool { return s == "" })
			d := enforce(t, "observedGeneration: {"+test.options+"}", schemas...).Evaluate(policies.Validating, write(t, "status", status(test.old), status(test.new)))
			if got := outcome(d); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestStatusEdits(t *testing.T) {
	stamp := func(from string) string { return "observedGeneration: {stampFrom: " + from + "}" }
	const damp = "statusChurn: {damp: true, heartbeats: [status.seen]}"
	for name, test := range map[string]struct{ rules, schema, old, new, want string }{
		"nothing is stamped by default":             {new: "conditions: [{Ready+}]"},
		"TopLevel fills conditions":                 {rules: stamp("TopLevel"), new: "og: 2, conditions: [{Ready+}]", want: "og: 2, conditions: [{Ready+, og: 2}]"},
		"a supplied value stays":                    {rules: stamp("TopLevel"), new: "og: 3, conditions: [{Ready+, og: 1}]"},
		"a value that is ahead is not spread":       {rules: stamp("TopLevel"), new: "og: 4, conditions: [{Ready+}]"},
		"Generation follows an unchanged write too": {rules: stamp("Generation"), old: "og: 2", new: "og: 2", want: "og: 3"},
		"Generation leaves other writers' conditions": {
			rules: stamp("Generation"), old: "conditions: [{Other+}]", new: "conditions: [{Other+}, {Ready+}]", want: "og: 3, conditions: [{Other+}, {Ready+, og: 3}]",
		},
		"Conditions takes the lowest ready one": {
			rules: stamp("Conditions"), new: "conditions: [{Ready+, og: 3}, {type: Synced, og: 2}, {Other+, og: 1}]",
			want: "og: 2, conditions: [{Ready+, og: 3}, {type: Synced, og: 2}, {Other+, og: 1}]",
		},
		"a string slot gets a string":  {rules: stamp("Generation"), schema: stringSlot, new: "x: 1", want: "x: 1, og: '3'"},
		"no slot, no stamp":            {rules: stamp("Generation"), schema: noSlot, new: "conditions: [{Ready+}]"},
		"a moved timestamp is damped":  {rules: damp, old: "conditions: [{lastTransitionTime: a}]", new: "conditions: [{lastTransitionTime: b}]", want: "conditions: [{lastTransitionTime: a}]"},
		"not beside a real change":     {rules: damp, old: "conditions: [{lastTransitionTime: a}]", new: "x: 1, conditions: [{lastTransitionTime: b}]"},
		"a heartbeat is held":          {rules: damp, old: "seen: '2026-01-01T00:00:00Z'", new: "seen: '2026-01-01T00:04:59Z'", want: "seen: '2026-01-01T00:00:00Z'"},
		"until it has moved maxHold":   {rules: damp, old: "seen: '2026-01-01T00:00:00Z'", new: "seen: '2026-01-01T00:05:00Z'"},
		"a stamp makes the write real": {rules: damp + ", " + stamp("Generation"), old: "og: 2, seen: '2026-01-01T00:00:00Z'", new: "og: 2, seen: '2026-01-01T00:00:01Z'", want: "og: 3, seen: '2026-01-01T00:00:01Z'"},
	} {
		t.Run(name, func(t *testing.T) {
			c := write(t, "status", status(test.old), status(test.new))
			got := patched(t, c.Object, enforce(t, test.rules, cmp.Or(test.schema, bothSlots)).Evaluate(policies.Mutating, c))
			if diff := gocmp.Diff(write(t, "", "", status(cmp.Or(test.want, test.new))).Object, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}
