package checks

import (
	"testing"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/ruletest"
)

func TestMisread(t *testing.T) {
	ruletest.Findings(t, "schema/kstatus-misreads", ofCRD, ruletest.Cases{
		"kstatus reads no condition's generation": {Schema: ruletest.ConditionsOnly, Want: "hint"},
		"the retrofit cures that":                 {Schema: ruletest.ConditionsOnly, Retrofitted: true},
		"a defaulted top level needs no remedy":   {Schema: ruletest.Defaulted},
	})
}

func TestNoInitial(t *testing.T) {
	ruletest.Findings(t, "schema/no-initial-generation", ofCRD, ruletest.Cases{
		"without a default, a new object looks current": {Schema: ruletest.BothFields, Want: "hint"},
		"-1 cures that":            {Schema: ruletest.Defaulted},
		"so does the retrofit's 0": {Retrofitted: true},
	})
}

func TestNoSlot(t *testing.T) {
	ruletest.Findings(t, "schema/no-observed-generation", ofCRD, ruletest.Cases{
		"a status without an observedGeneration field":     {Schema: ruletest.NoField, Want: "warning"},
		"an observedGeneration field on conditions is one": {Schema: ruletest.ConditionsOnly},
		"unknown fields are observedGeneration fields":     {Schema: "{type: object, x-kubernetes-preserve-unknown-fields: true}"},
	})
}

func TestNoSubresource(t *testing.T) {
	ruletest.Findings(t, "schema/no-status-subresource", ofCRD, ruletest.Cases{
		"a status without the subresource": {NoSubresource: true, Want: "warning"},
		"a status with it":                 {Schema: ruletest.BothFields},
	})
}

func TestStringSlot(t *testing.T) {
	ruletest.Findings(t, "schema/string-generation", ofCRD, ruletest.Cases{
		"kstatus cannot read a string": {Schema: ruletest.StringField, Want: "warning"},
		"nor a field that may be one":  {Schema: "{properties: {og: {x-kubernetes-int-or-string: true}}}", Want: "warning"},
		"it reads an integer":          {Schema: ruletest.BothFields},
	})
}

func TestDeclared(t *testing.T) {
	ruletest.Findings(t, "schema/spec-trigger", ofCRD, ruletest.Cases{
		"a declared trigger is an error":         {Spec: "reconcileAt: {type: string}", Want: "error"},
		"a supported one is a hint":              {Spec: "restartAt: {type: string}", Want: "hint"},
		"so is one below spec.job":               {Spec: "job: {properties: {savepointTriggerNonce: {type: integer}, checkpointTriggerNonce: {type: integer}}}", Want: "hint hint"},
		"and any counter that is called a nonce": {Spec: "backup: {properties: {runNonce: {type: integer}, authNonce: {type: string}}}", Want: "hint"},
		"an allowed one is nothing":              {Rules: "specTrigger: {allow: [spec.reconcileAt]}", Spec: "reconcileAt: {type: string}"},
	})
}

func TestUnknownPath(t *testing.T) {
	ruletest.Findings(t, "policy/unknown-path", ofCRD, ruletest.Cases{
		"a trigger that spec cannot hold":     {Rules: "specTrigger: {fields: [spec.agian]}", Spec: "again: {type: string}", Want: "hint"},
		"one that it can":                     {Rules: "specTrigger: {fields: [spec.again]}", Spec: "again: {type: string}"},
		"a heartbeat that status cannot hold": {Rules: "statusChurn: {heartbeats: [status.seen]}", Want: "hint"},
	})
}

func ofCRD(t *testing.T, c ruletest.Case) []check.Finding { return CRD(c.Resource(t)) }
