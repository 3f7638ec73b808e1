package scan

import (
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/statute-dev/statute/internal/ruletest"
)

func TestDuplicate(t *testing.T) {
	ruletest.Cases{
		"two children of one owner cannot be told apart": {
			Old:  "metadata: {labels: {ID: a}, ownerReferences: [{uid: u, controller: true}]}",
			New:  "metadata: {labels: {ID: a}, ownerReferences: [{uid: u, controller: true}]}",
			Want: "warning",
		},
		"those of two owners can": {
			Old: "metadata: {labels: {ID: a}, ownerReferences: [{uid: u, controller: true}]}",
			New: "metadata: {labels: {ID: a}, ownerReferences: [{uid: v, controller: true}]}",
		},
		"without an owner, nobody looks for them": {Old: "metadata: {labels: {ID: a}}", New: "metadata: {labels: {ID: a}}"},
	}.Run(t, func(t *testing.T, c ruletest.Case) string {
		evaluate := newCensus(c.Resource(t)).check
		evaluate(&unstructured.Unstructured{Object: ruletest.Object(t, c.Old)})
		return ruletest.Severities("child-identity/duplicate", evaluate(&unstructured.Unstructured{Object: ruletest.Object(t, c.New)}))
	})
}

func TestHandedOver(t *testing.T) {
	ruletest.Cases{
		"a released object is listed": {
			Rules: "childIdentity: {handOver: true}",
			New:   "metadata: {labels: {ID: a}, annotations: {statute.dev/hand-over: moved}}",
			Want:  "hint",
		},
		"without the option, the annotation releases nothing": {
			New: "metadata: {labels: {ID: a}, annotations: {statute.dev/hand-over: moved}}",
		},
	}.Run(t, func(t *testing.T, c ruletest.Case) string {
		evaluate := newCensus(c.Resource(t)).check
		return ruletest.Severities("child-identity/handed-over", evaluate(&unstructured.Unstructured{Object: ruletest.Object(t, c.New)}))
	})
}
