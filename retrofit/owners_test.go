package retrofit_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/retrofit"
	"github.com/statute-dev/statute/retrofit/repair"
)

// ownedBy gives an object the managedFields of a client that has written some of its status.
func ownedBy(manager, field string) string {
	return "metadata: {managedFields: [{manager: " + manager + ", apiVersion: example.com/v1, fieldsV1: {'f:status': {'f:" + field + "': {}}}}]}, "
}

func TestWhoseTheTopLevelIs(t *testing.T) {
	const done = "status: {og: 2, conditions: [{Ready+, og: 3}]}"
	ruletest.Cases{
		"the controller's stays":                 {New: ownedBy("controller", "observedGeneration") + done},
		"so does one that may be":                {New: done},
		"one that nobody owns is stranded":       {New: ownedBy("controller", "conditions") + done, Want: "remove /status/observedGeneration"},
		"Statute's own claim counts for nothing": {New: ownedBy("statute", "observedGeneration") + done, Want: "remove /status/observedGeneration"},
		"a placeholder that the API server has adopted is still one": {
			New:  ownedBy("before-first-apply", "observedGeneration") + "status: {og: 0, conditions: [{Ready+}]}",
			Want: "remove /status/observedGeneration remove /metadata/managedFields/0/fieldsV1/f:status/f:observedGeneration",
		},
		"a stamp from a backup gives way, and so does its owner": {
			Schema: ruletest.ConditionsOnly,
			New:    ownedBy("restore", "observedGeneration") + done,
			Want:   "add /status/observedGeneration remove /metadata/managedFields/0/fieldsV1/f:status/f:observedGeneration",
		},
	}.Run(t, func(t *testing.T, c ruletest.Case) string {
		c.Retrofitted = true
		change := c.Change(t, ruletest.Status)
		change.Object = ruletest.Object(t, c.New)
		change.Old = change.Object
		return spell(c.Snapshot(t).Retrofit(change).Patch())
	})
}

func spell(patch []jsonmap.Operation) string {
	var words []string
	for _, o := range patch {
		words = append(words, o.Op, o.Path)
	}
	return strings.Join(words, " ")
}

func TestLeftovers(t *testing.T) {
	ruletest.Cases{
		"a placeholder":                      {New: ownedBy("controller", "phase") + "status: {og: 0, phase: Up}", Want: "remove /status/observedGeneration"},
		"a stamp":                            {New: ownedBy("controller", "phase") + "status: {og: 2, phase: Up}", Want: "remove /status/observedGeneration"},
		"a status that was only the default": {New: "status: {og: 0, parents: []}", Want: "remove /status"},
		"the controller's zero":              {New: ownedBy("controller", "observedGeneration") + "status: {og: 0}"},
		"the author's default":               {Schema: ruletest.Defaulted, New: "status: {og: -1}"},
		"what stampFrom has set":             {Rules: "observedGeneration: {stampFrom: Conditions}", New: ownedBy("controller", "phase") + "status: {og: 2}"},
	}.Run(t, func(t *testing.T, c ruletest.Case) string {
		mender, _ := repair.NewMender(c.Resource(t).Retrofit(), retrofit.WasRetrofitted)
		need, _ := mender.Need(&unstructured.Unstructured{Object: ruletest.Object(t, c.New)})
		return spell(need.Edits)
	})
}

func TestAnAppliedConditionIsFreedOfStatutesFields(t *testing.T) {
	const (
		applied  = `metadata: {managedFields: [{manager: controller, operation: Apply, fieldsV1: {'f:status': {'f:conditions': {'k:{"type":"Reconciling"}': {'f:type': {}, 'f:status': {}}}}}}]}, `
		statutes = "status: {phase: Pending, conditions: [{Reconciling+, reason: StatuteWorking, message: status.phase is Pending}]}"
	)
	c := ruletest.Case{Schema: ruletest.MapList, Retrofitted: true, Labels: "statute.dev/retrofit: 'true', statute.dev/retrofit-translate: 'true'"}
	change := c.Change(t, ruletest.Status)
	change.Old, change.Object = ruletest.Object(t, statutes), ruletest.Object(t, applied+statutes)
	stored := ruletest.Patched(t, change.Object, c.Snapshot(t).Retrofit(change).Patch())
	if diff := cmp.Diff(ruletest.Object(t, "status: {phase: Pending, conditions: [{Reconciling+}]}")["status"], stored["status"]); diff != "" {
		t.Error(diff)
	}
}
