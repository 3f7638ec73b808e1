package governance_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies/rules/governance"
)

func TestUnknownPath(t *testing.T) {
	ruletest.Schemas(t, governance.UnknownPath(), ruletest.Cases{
		"a trigger that spec cannot hold":     {Rules: "specTrigger: {fields: [spec.agian]}", Spec: "again: {type: string}", Want: "hint"},
		"one that it can":                     {Rules: "specTrigger: {fields: [spec.again]}", Spec: "again: {type: string}"},
		"a heartbeat that status cannot hold": {Rules: "statusChurn: {heartbeats: [status.seen]}", Want: "hint"},
	})
}
