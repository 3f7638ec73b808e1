package childidentity_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
)

func TestRemoved(t *testing.T) {
	ruletest.Writes(t, "child-identity/removed", ruletest.Main, ruletest.Cases{
		"an identity may not be removed":         {Old: "metadata: {labels: {ID: a}}", Want: "deny"},
		"other labels may":                       {Old: "metadata: {labels: {ID: a, x: z}}", New: "metadata: {labels: {ID: a}}"},
		"on a terminating object it is advisory": {Old: "metadata: {labels: {ID: a}, deletionTimestamp: t}", Want: "warn"},
		"Kubernetes may":                         {User: "system:kube-controller-manager", Old: "metadata: {labels: {ID: a}}"},
	})
}
