package reconcilerequest_test

import (
	"strings"
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
)

func TestCopy(t *testing.T) {
	ruletest.Edits(t, ruletest.Main, ruletest.Cases{
		"a new alias is copied, and stays": {
			New:  "metadata: {annotations: {reconcileAt: a}}",
			Want: "metadata: {annotations: {reconcileAt: a, REQUEST: a}}",
		},
		"another letter case is an alias": {
			New:  "metadata: {annotations: {Reconcile.fluxcd.io/RequestedAt: a}}",
			Want: "metadata: {annotations: {Reconcile.fluxcd.io/RequestedAt: a, REQUEST: a}}",
		},
		"so it is for a companion": {
			New:  "metadata: {annotations: {reconcile.fluxcd.io/forceat: a}}",
			Want: "metadata: {annotations: {reconcile.fluxcd.io/forceat: a, FORCE: a}}",
		},
		"the canonical key wins": {New: "metadata: {annotations: {reconcileAt: a, REQUEST: b}}"},
		"the first listed alias wins": {
			New:  "metadata: {annotations: {reconcileAt: a, fluxcd.io/reconcileAt: b}}",
			Want: "metadata: {annotations: {reconcileAt: a, fluxcd.io/reconcileAt: b, REQUEST: b}}",
		},
		"an unchanged alias does nothing": {
			Old: "metadata: {annotations: {reconcileAt: a, REQUEST: b}}",
			New: "metadata: {annotations: {reconcileAt: a, REQUEST: b, x: z}}",
		},
		"a removed key is not put back": {
			Old: "metadata: {annotations: {reconcileAt: a, REQUEST: a}}",
			New: "metadata: {annotations: {reconcileAt: a}}",
		},
		"tokens are opaque by default": {New: "metadata: {annotations: {REQUEST: '1767225600'}}"},
		"Audit edits nothing":          {Policy: "mode: Audit", New: "metadata: {annotations: {reconcileAt: a}}"},
	})
}

func TestACopyNeverTakesTheAnnotationsPastTheirLimit(t *testing.T) {
	ruletest.Edits(t, ruletest.Main, ruletest.Cases{
		"an alias of 200 KB": {New: "metadata: {annotations: {reconcileAt: " + strings.Repeat("x", 200_000) + "}}"},
	})
}
