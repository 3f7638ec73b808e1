package observedgeneration_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
)

func TestStamp(t *testing.T) {
	ruletest.Edits(t, ruletest.Status, ruletest.Cases{
		"nothing is stamped by default": {New: "conditions: [{Ready+}]"},
		"TopLevel fills conditions": {
			Rules: "observedGeneration: {stampFrom: TopLevel}",
			New:   "og: 2, conditions: [{Ready+}]",
			Want:  "og: 2, conditions: [{Ready+, og: 2}]",
		},
		"a supplied value stays": {Rules: "observedGeneration: {stampFrom: TopLevel}", New: "og: 3, conditions: [{Ready+, og: 1}]"},
		"a value that is ahead is not spread": {
			Rules: "observedGeneration: {stampFrom: TopLevel}",
			New:   "og: 4, conditions: [{Ready+}]",
		},
		"Generation follows an unchanged write too": {
			Rules: "observedGeneration: {stampFrom: Generation}",
			Old:   "og: 2",
			New:   "og: 2",
			Want:  "og: 3",
		},
		"and carries an unchanged Ready along": {
			Rules: "observedGeneration: {stampFrom: Generation}",
			Old:   "conditions: [{Ready+, og: 2}]",
			New:   "conditions: [{Ready+, og: 2}]",
			Want:  "og: 3, conditions: [{Ready+, og: 3}]",
		},
		"unless status is unsettled": {
			Rules: "observedGeneration: {stampFrom: Generation}",
			Old:   "conditions: [{Ready+, og: 2}]",
			New:   "phase: Updating, conditions: [{Ready+, og: 2}]",
			Want:  "og: 3, phase: Updating, conditions: [{Ready+, og: 2}]",
		},
		"Generation leaves other writers' conditions": {
			Rules: "observedGeneration: {stampFrom: Generation}",
			Old:   "conditions: [{Other+}]",
			New:   "conditions: [{Other+}, {Ready+}]",
			Want:  "og: 3, conditions: [{Other+}, {Ready+, og: 3}]",
		},
		"Conditions takes the lowest ready one": {
			Rules: "observedGeneration: {stampFrom: Conditions}",
			New:   "conditions: [{Ready+, og: 3}, {Synced+, og: 2}, {Other+, og: 1}]",
			Want:  "og: 2, conditions: [{Ready+, og: 3}, {Synced+, og: 2}, {Other+, og: 1}]",
		},
		"a string observedGeneration field gets a string": {
			Rules:  "observedGeneration: {stampFrom: Generation}",
			Schema: ruletest.StringField,
			New:    "x: 1",
			Want:   "x: 1, og: '3'",
		},
		"no observedGeneration field, no stamp": {
			Rules:  "observedGeneration: {stampFrom: Generation}",
			Schema: ruletest.NoField,
			New:    "conditions: [{Ready+}]",
		},
	})
}
