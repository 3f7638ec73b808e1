package reconcilerequest_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
)

func TestTimes(t *testing.T) {
	ruletest.Edits(t, ruletest.Main, ruletest.Cases{
		"epoch seconds, with the companion": {
			Rules: "reconcileRequest: {values: RFC3339}",
			New:   "metadata: {annotations: {REQUEST: '1767225600', FORCE: '1767225600'}}",
			Want:  "metadata: {annotations: {REQUEST: '2026-01-01T00:00:00Z', FORCE: '2026-01-01T00:00:00Z'}}",
		},
		"an offset goes and the fraction stays": {
			Rules: "reconcileRequest: {values: RFC3339}",
			New:   "metadata: {annotations: {REQUEST: '2026-01-01T01:00:00.120+01:00'}}",
			Want:  "metadata: {annotations: {REQUEST: '2026-01-01T00:00:00.120Z'}}",
		},
		"Go's own text is a time": {
			Rules: "reconcileRequest: {values: RFC3339}",
			New:   "metadata: {annotations: {REQUEST: '2026-01-01 00:00:00.5 +0000 UTC m=+1.2'}}",
			Want:  "metadata: {annotations: {REQUEST: '2026-01-01T00:00:00.5Z'}}",
		},
		"a counter is no time": {Rules: "reconcileRequest: {values: RFC3339}", New: "metadata: {annotations: {REQUEST: '42'}}"},
		"a stored time is not respelled": {
			Rules: "reconcileRequest: {values: RFC3339}",
			Old:   "metadata: {annotations: {REQUEST: '1767225600'}}",
			New:   "metadata: {annotations: {REQUEST: '1767225600', x: z}}",
		},
	})
}
