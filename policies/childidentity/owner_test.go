package childidentity_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
)

func TestOwner(t *testing.T) {
	ruletest.Writes(t, "child-identity/owner", ruletest.Main, ruletest.Cases{
		"the owner is free by default": {
			Old: "metadata: {labels: {ID: a}, ownerReferences: [{uid: u, controller: true}]}",
			New: "metadata: {labels: {ID: a}}",
		},
		"and guarded on request": {
			Rules: "childIdentity: {controllerRef: true}",
			Old:   "metadata: {labels: {ID: a}, ownerReferences: [{uid: u, controller: true}]}",
			New:   "metadata: {labels: {ID: a}}",
			Want:  "deny",
		},
		"but only beside a listed key": {
			Rules: "childIdentity: {controllerRef: true}",
			Old:   "metadata: {ownerReferences: [{uid: u, controller: true}]}",
		},
		"Kubernetes may orphan": {
			Rules: "childIdentity: {controllerRef: true}",
			User:  "system:serviceaccount:kube-system:gc",
			Old:   "metadata: {labels: {ID: a}, ownerReferences: [{uid: u, controller: true}]}",
			New:   "metadata: {labels: {ID: a}}",
		},
	})
}
