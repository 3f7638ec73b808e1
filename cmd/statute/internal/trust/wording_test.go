package trust

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/retrofit"
)

// trustIn evaluates a case's CRD, with New as its one object.
func trustIn(t *testing.T, c ruletest.Case) Line {
	setup := c.Resource(t).Retrofit()
	var usage retrofit.Usage
	if c.New != "" {
		setup.Observe(&usage, "v1", ruletest.Object(t, c.New))
	}
	return lineOf(setup, setup.Version("v1"), usage)
}

func TestTrust(t *testing.T) {
	ruletest.Cases{
		"a defaulted top level needs no remedy":                         {Schema: ruletest.Defaulted, Want: "true true true none"},
		"a plain one misleads on creation":                              {Want: "false true true retrofit"},
		"an observedGeneration field on conditions helps kubectl alone": {Schema: ruletest.ConditionsOnly, Want: "false false true retrofit"},
		"the retrofit cures that":                                       {Schema: ruletest.ConditionsOnly, Retrofitted: true, Want: "true true true none"},
		"it cannot make up a generation":                                {Schema: ruletest.NoField, Retrofitted: true, Want: "true false false controller"},
		"all readers need the subresource":                              {Schema: ruletest.Defaulted, NoSubresource: true, Want: "false false false controller"},
		"an observedGeneration field that nobody fills does not count":  {New: "status: {conditions: [{Ready+}]}", Want: "false false false controller"},
		"nor does a retrofit that holds back a finished object": {
			Schema:      ruletest.ConditionsOnly,
			Retrofitted: true,
			New:         "status: {og: 0, conditions: [{Ready+, og: 3}]}",
			Want:        "false false true retrofit",
		},
		"a static kind needs none": {Config: "dialects: {d: {match: {groups: ['*']}, static: true}}", Want: "false true true none"},
	}.Run(t, func(t *testing.T, c ruletest.Case) string {
		got := trustIn(t, c)
		return fmt.Sprint(got.KstatusOnCreate, got.KstatusOnUpdate, got.KubectlWait, " ", got.Remedy)
	})
}

func TestTheCommandAndWhatItNeeds(t *testing.T) {
	const room = ruletest.MapList
	ruletest.Cases{
		"Ready and a generation need only the default":           {Schema: room, New: "status: {og: 3, conditions: [{Ready+}]}", Want: "true: retrofit"},
		"Synced needs a translation":                             {Schema: room, New: "status: {og: 3, conditions: [{Synced+}]}", Want: "false: retrofit --translate, with a server"},
		"which a plain list gets only if asked":                  {Schema: ruletest.Translatable, New: "status: {og: 3, conditions: [{Synced+}]}", Want: "false: retrofit, with a server"},
		"with no object, nothing tells":                          {Schema: room, Want: "null: retrofit, with a server"},
		"a phase alone needs both options":                       {Schema: ruletest.PhaseOnly, Want: "false: retrofit --translate --assume, with a server"},
		"a status without a schema or a generation needs assume": {Schema: ruletest.Schemaless, New: "status: {conditions: [{Ready+}]}", Want: "true: retrofit --assume, with a server"},
		"a CRD that kro keeps is not to be edited":               {Schema: room, Labels: "kro.run/owned: 'true'", Want: "null: readiness --flux"},
		"nor one whose object would keep Helm waiting":           {Schema: room, New: "status: {phase: Pending}", Want: "null: readiness --flux"},
		"a translated kind is trusted only once something shows how it reports": {
			Schema:      room,
			Labels:      "statute.dev/retrofit-translate: 'true'",
			Retrofitted: true,
			Want:        "null: , with a server",
		},
		"it then needs nothing more": {
			New:         "status: {og: 3, phase: Running}",
			Schema:      room,
			Labels:      "statute.dev/retrofit-translate: 'true'",
			Retrofitted: true,
			Want:        "true: , with a server",
		},
	}.Run(t, func(t *testing.T, c ruletest.Case) string {
		got := trustIn(t, c)
		onFailure, _ := json.Marshal(got.KstatusOnFailure)
		words := string(onFailure) + ": " + strings.TrimPrefix(strings.TrimSuffix(got.Command, " "+got.Name), "statute ")
		if got.NeedsServer {
			words += ", with a server"
		}
		return words
	})
}

func TestAdviceFitsTheSchema(t *testing.T) {
	with := func(field, more string) string {
		return "{type: object, properties: {og: {type: integer, " + field + "}, parents: {type: array}}, " + more + "}"
	}
	ruletest.Cases{
		"0 is valid where -1 is not": {Schema: with("minimum: 0", ""), Want: "default status to {observedGeneration: 0}"},
		"a required list is in it":   {Schema: with("", "required: [parents]"), Want: "default status to {observedGeneration: 0, parents: []}"},
		"a default is kept":          {Schema: with("", "default: {parents: []}"), Want: "add {observedGeneration: 0} to the default of status"},
		"an obstacle is named": {
			Schema: with("minimum: 1", ""),
			Want:   "default status to {observedGeneration: 0}, which the schema must first allow (status.observedGeneration has a minimum)",
		},
	}.Run(t, func(t *testing.T, c ruletest.Case) string {
		advice, _, _ := strings.Cut(trustIn(t, c).Message, ", and report")
		return strings.TrimPrefix(advice, "its author should ")
	})
}
