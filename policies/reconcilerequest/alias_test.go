package reconcilerequest_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies/reconcilerequest"
)

func TestAlias(t *testing.T) {
	ruletest.Stored(t, reconcilerequest.Alias(), ruletest.Cases{
		"an alias alone is not read":     {New: "metadata: {annotations: {reconcileAt: a}}", Want: "warning"},
		"one that was copied is":         {New: "metadata: {annotations: {reconcileAt: a, REQUEST: a}}"},
		"another annotation is no alias": {New: "metadata: {annotations: {owner: a}}"},
	})
}
