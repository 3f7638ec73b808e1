package scan

import (
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/ruletest"
)

func TestLagging(t *testing.T) {
	ruletest.Findings(t, "observed-generation/lagging", ofStored, ruletest.Cases{
		"an old generation waits":                         {New: "status: {og: 2}", Want: "warning"},
		"so does an object that was never seen":           {New: "status: {og: -1}", Want: "warning"},
		"a controller that says why it fails has seen it": {New: "status: {og: 2, conditions: [{Ready-, og: 3}]}"},
		"the current generation does not wait":            {New: "status: {og: 3}"},
	})
}

func TestStaleReady(t *testing.T) {
	ruletest.Findings(t, "observed-generation/stale-ready", ofStored, ruletest.Cases{
		"Ready for an old generation misleads": {New: "status: {og: 2, conditions: [{Ready+}]}", Want: "warning"},
		"also by the condition's own value": {
			Schema: ruletest.ConditionsOnly,
			New:    "status: {conditions: [{Ready+, og: 2}]}",
			Want:   "warning",
		},
		"a failure does not": {New: "status: {og: 2, conditions: [{Ready-}]}"},
	})
}

func TestUnhandled(t *testing.T) {
	ruletest.Findings(t, "reconcile-request/unhandled", ofStored, ruletest.Cases{
		"a token that is not echoed waits": {
			New:  "metadata: {annotations: {REQUEST: b}}, status: {lastHandledReconcileAt: a}",
			Want: "warning",
		},
		"one that is echoed is handled":          {New: "metadata: {annotations: {REQUEST: a}}, status: {lastHandledReconcileAt: a}"},
		"a schema without the field cannot tell": {Schema: ruletest.ConditionsOnly, New: "metadata: {annotations: {REQUEST: a}}"},
		"a request that is to be removed waits": {
			Rules:  "reconcileRequest: {acknowledgement: Removal}",
			Schema: ruletest.NoField,
			New:    "metadata: {annotations: {REQUEST: a}}",
			Want:   "warning",
		},
		"a field that merely changes cannot tell": {
			Rules: "reconcileRequest: {acknowledgement: Change}",
			New:   "metadata: {annotations: {REQUEST: a}}",
		},
	})
}

func TestAStoredObjectMeetsDuplicate(t *testing.T) {
	ruletest.Findings(t, "conditions/duplicate", ofStored, ruletest.Cases{
		"a stored pair is reported": {Rules: "conditions: {}", New: "status: {conditions: [{Ready+}, {Ready-}]}", Want: "warning"},
	})
}

func TestAStoredObjectMeetsMissing(t *testing.T) {
	ruletest.Findings(t, "observed-generation/missing", ofStored, ruletest.Cases{
		"a stored Ready without a generation would be denied": {New: "status: {conditions: [{Ready+}]}", Want: "error"},
		"a stored failure would not":                          {New: "status: {conditions: [{Ready-}]}", Want: "warning"},
		"no status is no problem":                             {New: "spec: {}"},
	})
}

func TestAStoredObjectMeetsSet(t *testing.T) {
	ruletest.Findings(t, "spec-trigger/set", ofStored, ruletest.Cases{
		"a stored trigger would be denied":    {New: "spec: {reconcileAt: now}", Want: "error"},
		"but not under a rule that is capped": {Rules: "specTrigger: {mode: Warn}", New: "spec: {reconcileAt: now}", Want: "warning"},
	})
}

func ofStored(t *testing.T, c ruletest.Case) []check.Finding {
	crd := c.Resource(t)
	return checkStored(crd, crd.Health("v1"), &unstructured.Unstructured{Object: ruletest.Object(t, c.New)})
}
