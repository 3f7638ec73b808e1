package dependson_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
)

func TestSelf(t *testing.T) {
	ruletest.Writes(t, "depends-on/self", ruletest.Main, ruletest.Cases{
		"an edge to itself is denied": {Rules: "dependsOn: {}", New: "spec: {dependsOn: [{name: cart}]}", Want: "deny"},
		"an old one may stay": {
			Rules: "dependsOn: {}",
			Old:   "spec: {dependsOn: [{name: cart}]}",
			New:   "spec: {dependsOn: [{name: cart, namespace: shop}]}",
		},
		"a namesake elsewhere is another object": {Rules: "dependsOn: {}", New: "spec: {dependsOn: [{name: cart, namespace: lab}]}"},
		"so is one of another kind":              {Rules: "dependsOn: {}", New: "spec: {dependsOn: [{name: cart, kind: Gadget}]}"},
		"or of another group": {
			Rules: "dependsOn: {}",
			New:   "spec: {dependsOn: [{name: cart, kind: Widget, apiVersion: example.org/v1}]}",
		},
	})
}
