package spectrigger_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies"
)

func TestSet(t *testing.T) {
	ruletest.Writes(t, "spec-trigger/set", ruletest.Main, ruletest.Cases{
		"a trigger is denied on creation": {Create: true, New: "spec: {reconcileAt: now}", Want: "deny"},
		"and when it changes":             {Old: "spec: {reconcileAt: a}", New: "spec: {reconcileAt: b}", Want: "deny"},
		"an old trigger may stay":         {Old: "spec: {reconcileAt: now}", New: "spec: {reconcileAt: now, size: 2}"},
		"or go":                           {Old: "spec: {reconcileAt: now}", New: "spec: {}"},
		"zero values ask nothing":         {New: "spec: {reconcileAt: '', reconcileNow: false, reconcileNonce: 0}"},
		"nor does the schema's default":   {Spec: "syncAt: {type: string, default: never}", New: "spec: {syncAt: never}"},
		"settings and vendor fields pass": {New: "spec: {force: true, refreshInterval: 1h, restartAt: now}"},
		"the list can be changed": {
			Rules: "specTrigger: {fields: [spec.a.b], allow: [spec.forceAt]}",
			New:   "spec: {a: {b: 1}, forceAt: now}",
			Want:  "deny",
		},
	})
}

func TestNoCommandIsOfferedWhereRequestsAreNotJudged(t *testing.T) {
	c := ruletest.Case{Rules: "reconcileRequest: {mode: Disabled}", New: "spec: {reconcileAt: now}"}
	got := c.Snapshot(t).Decide(policies.Validating, c.Change(t, ruletest.Main)).Denial()
	want := "spec-trigger/set: spec.reconcileAt is a one-time request, not desired state; remove it, or list it in specTrigger.allow (policy p)"
	if got != want {
		t.Errorf("got %q", got)
	}
}
