package observedgeneration_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
)

func TestMissing(t *testing.T) {
	ruletest.Writes(t, "observed-generation/missing", ruletest.Status, ruletest.Cases{
		"status.observedGeneration is enough":                      {New: "og: 3, conditions: [{Ready+}]"},
		"a value that lags is legal":                               {New: "og: 1"},
		"changed conditions that carry one suffice":                {Old: "conditions: [{Other+}]", New: "conditions: [{Ready+, og: 3}, {Other+}]"},
		"Ready without any is denied":                              {New: "conditions: [{Ready+}]", Want: "deny"},
		"so is a status without conditions":                        {New: "phase: Running", Want: "deny"},
		"a dated Ready makes another condition's problem advisory": {New: "conditions: [{Ready+, og: 3}, {Other+}]", Want: "warn"},
		"other fields may change beside a condition": {
			Old: "conditions: [{Ready+, og: 2}]",
			New: "x: 1, conditions: [{Ready+, og: 2}]",
		},
		"other fields may change under -1":       {Old: "og: -1", New: "og: -1, x: 1"},
		"a condition may not hide behind -1":     {Old: "og: -1", New: "og: -1, conditions: [{Ready+}]", Want: "deny"},
		"status may be wiped":                    {Old: "og: 3"},
		"a failure report is never denied":       {New: "conditions: [{Ready-}]", Want: "warn"},
		"nor is an alarm beside an old Ready":    {New: "conditions: [{Ready+}, {Degraded+}]", Want: "warn"},
		"nor a status without a ready condition": {New: "conditions: [{Scheduled+}]", Want: "warn"},
		"until that type is listed": {
			Rules: "observedGeneration: {readyConditions: [Scheduled]}",
			New:   "conditions: [{Scheduled+}]",
			Want:  "deny",
		},
		"nor a not-ready phase, in any letter case":  {New: "phase: PENDING", Want: "warn"},
		"nor a first step in a usual word":           {New: "phase: Installing", Want: "warn"},
		"nor a failure in one":                       {New: "state: SYNC_FAILED", Want: "warn"},
		"nor an empty phase":                         {New: "phase: ''", Want: "warn"},
		"nor ready: false":                           {New: "ready: false", Want: "warn"},
		"a word that only looks like work is denied": {New: "phase: Serving", Want: "deny"},
		"a list of the user's own takes the place of the usual words": {
			Rules: "observedGeneration: {unsettledPhases: [Pending]}",
			New:   "phase: Installing",
			Want:  "deny",
		},
		"notes in a status without a schema are not denied": {Schema: ruletest.Schemaless, New: "on_create: {message: hello}", Want: "warn"},
		"a Ready there is":  {Schema: ruletest.Schemaless, New: "conditions: [{Ready+}]", Want: "deny"},
		"and so is a phase": {Schema: ruletest.Schemaless, New: "phase: Running", Want: "deny"},
		"a list that may be a copy is advisory": {
			Schema: ruletest.WithOtherList,
			Old:    "conditions: [{Ready+, og: 3}]",
			New:    "conditions: [{Ready+, og: 3}], childConditions: [{Ready+}]",
			Want:   "warn",
		},
		"with no condition and no top level there is nothing to fill":     {Schema: ruletest.ConditionsOnly, New: "x: 1"},
		"a version without an observedGeneration field makes it advisory": {Other: ruletest.NoField, New: "x: 1", Want: "warn"},
		"a decimal string carries":                                        {Schema: ruletest.StringField, New: "og: '3'"},
		"other text does not":                                             {Schema: ruletest.StringField, New: "og: abc123", Want: "deny"},
		"nested conditions are observedGeneration fields":                 {Schema: ruletest.NestedOnly, New: "parents: [{conditions: [{Ready+}]}]", Want: "deny"},
		"moving a nested condition changes nothing": {
			Schema: ruletest.NestedOnly,
			Old:    "parents: [{conditions: [{Other+}]}]",
			New:    "parents: [{conditions: [{Ready+, og: 3}]}, {conditions: [{Other+}]}]",
		},
		"a schema without an observedGeneration field is not evaluated": {Schema: ruletest.NoField, New: "x: 1"},
		"nor is an observedGeneration field that the retrofit added":    {Schema: ruletest.NoField, Retrofitted: true, New: "conditions: [{Ready+}]"},
		"TopLevel demands that observedGeneration field": {
			Rules: "observedGeneration: {require: TopLevel}",
			New:   "conditions: [{Ready+, og: 3}]",
			Want:  "deny",
		},
		"but only where it exists": {
			Rules:  "observedGeneration: {require: Both}",
			Schema: ruletest.ConditionsOnly,
			New:    "conditions: [{Ready+, og: 3}]",
		},
		"Conditions demands each changed one": {
			Rules: "observedGeneration: {require: Conditions}",
			New:   "og: 3, conditions: [{Ready+}]",
			Want:  "deny",
		},
		"a stamp that was missed blocks nothing": {
			Rules: "observedGeneration: {require: Both, stampFrom: TopLevel}",
			New:   "og: 3, conditions: [{Ready+}]",
		},
		"wrongly typed fields are evaluated": {Old: "conditions: x", New: "og: [1], conditions: [1, null]", Want: "deny"},
	})
}
