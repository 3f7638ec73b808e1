package childidentity_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
)

func TestChanged(t *testing.T) {
	ruletest.Writes(t, "child-identity/changed", ruletest.Main, ruletest.Cases{
		"an identity may be added": {New: "metadata: {labels: {ID: a}}"},
		"but not changed":          {Old: "metadata: {labels: {ID: a}}", New: "metadata: {labels: {ID: b}}", Want: "deny"},
		"nor may a listed annotation": {
			Rules: "childIdentity: {annotations: [slot]}",
			Old:   "metadata: {annotations: {slot: a}}",
			New:   "metadata: {annotations: {slot: b}}",
			Want:  "deny",
		},
		"a writer may re-key": {
			Rules: "childIdentity: {writers: {users: ['ali*']}}",
			Old:   "metadata: {labels: {ID: a}}",
			New:   "metadata: {labels: {ID: b}}",
		},
		"a field manager counts for an account": {
			Rules:   "childIdentity: {writers: {fieldManagers: [mover]}}",
			Manager: "mover",
			User:    "system:serviceaccount:shop:app",
			Old:     "metadata: {labels: {ID: a}}",
			New:     "metadata: {labels: {ID: b}}",
		},
		"and not for a person": {
			Rules:   "childIdentity: {writers: {fieldManagers: [mover]}}",
			Manager: "mover",
			Old:     "metadata: {labels: {ID: a}}",
			New:     "metadata: {labels: {ID: b}}",
			Want:    "deny",
		},
		"skipOwned frees an object with any owner": {
			Rules: "childIdentity: {skipOwned: true}",
			Old:   "metadata: {labels: {ID: a}, ownerReferences: [{uid: u}]}",
			New:   "metadata: {labels: {ID: b}}",
		},
		"controllerRef switches that off": {
			Rules: "childIdentity: {skipOwned: true, controllerRef: true}",
			Old:   "metadata: {labels: {ID: a}, ownerReferences: [{uid: u, controller: true}]}",
			New:   "metadata: {labels: {ID: b}}",
			Want:  "deny",
		},
		"a hand-over is only logged": {
			Rules: "childIdentity: {handOver: true}",
			Old:   "metadata: {labels: {ID: a}}",
			New:   "metadata: {labels: {ID: b}, annotations: {statute.dev/hand-over: moved}}",
			Want:  "log",
		},
		"if the policy allows one": {
			Old:  "metadata: {labels: {ID: a}}",
			New:  "metadata: {labels: {ID: b}, annotations: {statute.dev/hand-over: moved}}",
			Want: "deny",
		},
	})
}
