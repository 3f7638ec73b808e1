package childidentity_test

import (
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/policies/childidentity"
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
		judge := (policies.Inspector{Resource: c.Resource(t)}).Census()
		judge(&unstructured.Unstructured{Object: ruletest.Object(t, c.Old)})
		return ruletest.Severities(childidentity.Duplicate().Name, judge(&unstructured.Unstructured{Object: ruletest.Object(t, c.New)}))
	})
}
