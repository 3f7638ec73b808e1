package reconcilerequest_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies/reconcilerequest"
)

func TestUnhandled(t *testing.T) {
	ruletest.Stored(t, reconcilerequest.Unhandled(), ruletest.Cases{
		"a token that is not echoed waits": {
			New:  "metadata: {annotations: {REQUEST: b}}, status: {lastHandledReconcileAt: a}",
			Want: "warning",
		},
		"one that is echoed is handled":          {New: "metadata: {annotations: {REQUEST: a}}, status: {lastHandledReconcileAt: a}"},
		"a schema without the field cannot tell": {Schema: ruletest.ConditionsOnly, New: "metadata: {annotations: {REQUEST: a}}"},
		"a request that is to be removed waits": {
			Rules:  "reconcileRequest: {acknowledgement: Removal}",
			Schema: ruletest.NoSlot,
			New:    "metadata: {annotations: {REQUEST: a}}",
			Want:   "warning",
		},
		"a field that merely changes cannot tell": {
			Rules: "reconcileRequest: {acknowledgement: Change}",
			New:   "metadata: {annotations: {REQUEST: a}}",
		},
	})
}
