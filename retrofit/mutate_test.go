package retrofit_test

import (
	"cmp"
	"fmt"
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/retrofit"
)

func TestStamp(t *testing.T) {
	ruletest.Edits(t, ruletest.Status, ruletest.Cases{
		"a supplied value stays": {
			Retrofitted: true,
			Schema:      ruletest.ConditionsOnly,
			Old:         "og: 0",
			New:         "og: 2, conditions: [{Ready+}]",
		},
		"unless the conditions say that a later generation is done": {
			Retrofitted: true,
			Schema:      ruletest.ConditionsOnly,
			Old:         "og: 0",
			New:         "og: 2, conditions: [{Ready+, og: 3}]",
			Want:        "og: 3, conditions: [{Ready+, og: 3}]",
		},
		"or it is ahead": {
			Retrofitted: true,
			Schema:      ruletest.ConditionsOnly,
			New:         "og: 9, phase: Pending",
			Want:        "og: 0, phase: Pending",
		},
		"the schema's own observedGeneration field is the controller's": {Retrofitted: true, Old: "og: 2", New: "og: 2, conditions: [{Ready+, og: 3}]"},
		"Stalled fails readers at once": {
			Retrofitted: true,
			Schema:      ruletest.ConditionsOnly,
			New:         "conditions: [{Stalled+, og: 3}]",
			Want:        "og: 3, conditions: [{Stalled+, og: 3}]",
		},
		"also without a generation": {
			Retrofitted: true,
			Schema:      ruletest.ConditionsOnly,
			Old:         "og: 0",
			New:         "og: 0, conditions: [{Stalled+}]",
			Want:        "conditions: [{Stalled+}]",
		},
		"a ready condition that is left over holds readers back": {
			Retrofitted: true,
			Schema:      ruletest.ConditionsOnly,
			Old:         "og: 2",
			New:         "conditions: [{Ready+, og: 3}, {Synced+, og: 2}]",
			Want:        "og: 2, conditions: [{Ready+, og: 3}, {Synced+, og: 2}]",
		},
		"an unclear status gets the placeholder back": {
			Retrofitted: true,
			Schema:      ruletest.ConditionsOnly,
			New:         "conditions: [{Issuing+, og: 3}]",
			Want:        "og: 0, conditions: [{Issuing+, og: 3}]",
		},
		"Ready=False speaks for itself": {
			Retrofitted: true,
			Schema:      ruletest.ConditionsOnly,
			Old:         "og: 2",
			New:         "conditions: [{Ready-, og: 3}]",
			Want:        "og: 3, conditions: [{Ready-, og: 3}]",
		},
		"done without a generation gets none": {
			Retrofitted: true,
			Schema:      ruletest.ConditionsOnly,
			Old:         "og: 0",
			New:         "og: 0, conditions: [{Ready+}]",
			Want:        "conditions: [{Ready+}]",
		},
		"a controller without a schema sends the placeholder back": {
			Retrofitted: true,
			Schema:      ruletest.Schemaless,
			New:         "og: 0, conditions: [{Ready+}]",
			Want:        "conditions: [{Ready+}]",
		},
		"Audit stamps too": {
			Retrofitted: true,
			Schema:      ruletest.ConditionsOnly,
			Policy:      "mode: Audit",
			New:         "conditions: [{Ready+, og: 3}]",
			Want:        "og: 3, conditions: [{Ready+, og: 3}]",
		},
		"so does an excluded namespace": {
			Retrofitted: true,
			Schema:      ruletest.ConditionsOnly,
			Policy:      "namespaces: {exclude: [shop]}",
			New:         "conditions: [{Ready+, og: 3}]",
			Want:        "og: 3, conditions: [{Ready+, og: 3}]",
		},
		"the config alone stamps nothing": {
			Rules:  "retrofit: {}",
			Schema: ruletest.ConditionsOnly,
			New:    "conditions: [{Ready+, og: 3}]",
		},
	})
}

// with gives each case a retrofitted CRD that has an option's label.
func with(option string, cases ruletest.Cases) ruletest.Cases {
	for name, c := range cases {
		c.Retrofitted = true
		c.Labels = "statute.dev/retrofit: 'true', " + option + ": 'true'"
		c.Schema = cmp.Or(c.Schema, ruletest.Translatable)
		cases[name] = c
	}
	return cases
}

func own(kind, reason, message string) string {
	return fmt.Sprintf("{%s+, reason: Statute%s, message: %q, lastTransitionTime: '1970-01-01T00:00:00Z'}", kind, reason, message)
}

func TestTranslate(t *testing.T) {
	const doomed = "dialects: {d: {match: {groups: [example.com]}, rows: [{fields: [status.phase], is: [Doomed], means: Stalled}]}}"
	failing := own("Reconciling", "Failing", "no key")
	ruletest.Edits(t, ruletest.Status, with(retrofit.TranslateLabel, ruletest.Cases{
		"a failure under another type gets the controller's message": {
			New:  "og: 3, conditions: [{Synced-, reason: Error, message: no key}]",
			Want: "og: 3, conditions: [{Synced-, reason: Error, message: no key}, " + failing + "]",
		},
		"the condition goes when the work is done": {
			Old:  "og: 3, conditions: [{Synced-, reason: Error, message: no key}, " + failing + "]",
			New:  "og: 3, conditions: [{Synced+}, " + failing + "]",
			Want: "og: 3, conditions: [{Synced+}]",
		},
		"it stays at the end": {
			New:  "og: 3, conditions: [" + failing + ", {Synced-, reason: Error, message: no key}]",
			Want: "og: 3, conditions: [{Synced-, reason: Error, message: no key}, " + failing + "]",
		},
		"Ready=False needs none":       {New: "og: 3, conditions: [{Ready-}]"},
		"the type is the controller's": {New: "og: 3, conditions: [{Synced-}, {Reconciling-}]"},
		"a history gets none": {
			Old:  "og: 3, phase: Pending, conditions: [{Starting+}, " + own("Reconciling", "Working", "status.phase is Pending") + "]",
			New:  "og: 3, phase: Pending, conditions: [{Starting+}, " + own("Reconciling", "Working", "status.phase is Pending") + ", {Starting+}]",
			Want: "og: 3, phase: Pending, conditions: [{Starting+}, {Starting+}]",
		},
		"a dated end fails readers":      {Config: doomed, New: "og: 3, phase: Doomed", Want: "og: 3, phase: Doomed, conditions: [" + own("Stalled", "Stalled", "status.phase is Doomed") + "]"},
		"an undated one makes them wait": {Config: doomed, New: "phase: Doomed", Want: "phase: Doomed, conditions: [" + own("Reconciling", "Stalled", "status.phase is Doomed") + "]"},
		"a list that was added goes too": {
			Schema: ruletest.PhaseOnly,
			Old:    "phase: Pending, conditions: [" + own("Reconciling", "Working", "status.phase is Pending") + "]",
			New:    "phase: Running, conditions: [" + own("Reconciling", "Working", "status.phase is Pending") + "]",
			Want:   "phase: Running",
		},
	}))
}

func TestAssume(t *testing.T) {
	ruletest.Edits(t, ruletest.Status, with(retrofit.AssumeLabel, ruletest.Cases{
		"done is taken to be about the stored generation": {Schema: ruletest.PhaseOnly, Old: "og: 2", New: "phase: Running", Want: "og: 3, phase: Running"},
		"also if only a note changes": {
			Schema: ruletest.PhaseOnly,
			Old:    "og: 2, phase: Running",
			New:    "og: 2, phase: Running, note: new",
			Want:   "og: 3, phase: Running, note: new",
		},
		"work is not done":                   {Schema: ruletest.PhaseOnly, Old: "og: 2", New: "phase: Pending", Want: "og: 0, phase: Pending"},
		"Ready=False speaks for itself":      {Schema: ruletest.NoField, New: "conditions: [{Ready-}]", Want: "og: 3, conditions: [{Ready-}]"},
		"the author's field waits for Ready": {Old: "og: 2", New: "conditions: [{Ready-}]"},
		"since the controller may read it":   {Old: "og: 2", New: "conditions: [{Ready-, og: 3}]"},
		"and then gets the generation":       {New: "conditions: [{Ready+}]", Want: "og: 3, conditions: [{Ready+}]"},
		"the controller's generation stays":  {Old: "og: 1", New: "og: 2, phase: Running"},
		"a repair assumes nothing":           {Schema: ruletest.PhaseOnly, Manager: status.ServerManager, Old: "og: 2, phase: Running", New: "og: 2, phase: Running"},
	}))
}
