package spectrigger_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies/spectrigger"
)

func TestDeclared(t *testing.T) {
	ruletest.Schemas(t, spectrigger.Declared(), ruletest.Cases{
		"a declared trigger is an error":         {Spec: "reconcileAt: {type: string}", Want: "error"},
		"a supported one is a hint":              {Spec: "restartAt: {type: string}", Want: "hint"},
		"so is one below spec.job":               {Spec: "job: {properties: {savepointTriggerNonce: {type: integer}, checkpointTriggerNonce: {type: integer}}}", Want: "hint hint"},
		"and any counter that is called a nonce": {Spec: "backup: {properties: {runNonce: {type: integer}, authNonce: {type: string}}}", Want: "hint"},
		"an allowed one is nothing":              {Rules: "specTrigger: {allow: [spec.reconcileAt]}", Spec: "reconcileAt: {type: string}"},
	})
}
