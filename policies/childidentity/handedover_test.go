package childidentity_test

import (
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/policies/childidentity"
)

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
		judge := (policies.Inspector{Resource: c.Resource(t)}).Census()
		return ruletest.Severities(childidentity.HandedOver().Name, judge(&unstructured.Unstructured{Object: ruletest.Object(t, c.New)}))
	})
}
