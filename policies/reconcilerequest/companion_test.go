package reconcilerequest_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
)

func TestCompanion(t *testing.T) {
	ruletest.Writes(t, "reconcile-request/companion", ruletest.Main, ruletest.Cases{
		"a companion that differs is advisory":    {New: "metadata: {annotations: {REQUEST: a, FORCE: b}}", Want: "warn"},
		"so is one without a request":             {New: "metadata: {annotations: {FORCE: b}}", Want: "warn"},
		"one that equals the request is acted on": {New: "metadata: {annotations: {REQUEST: a, FORCE: a}}"},
		"an old one may stay behind": {
			Old: "metadata: {annotations: {REQUEST: a, FORCE: a}}",
			New: "metadata: {annotations: {REQUEST: b, FORCE: a}}",
		},
	})
}
