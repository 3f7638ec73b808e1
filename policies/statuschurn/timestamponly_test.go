package statuschurn_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
)

func TestTimestampOnly(t *testing.T) {
	ruletest.Writes(t, "status-churn/timestamp-only", ruletest.Status, ruletest.Cases{
		"a moved timestamp alone": {
			Rules: "statusChurn: {heartbeats: [status.seen], unordered: [status.hosts]}",
			Old:   "conditions: [{lastTransitionTime: a}]",
			New:   "conditions: [{lastTransitionTime: b}]",
			Want:  "warn",
		},
		"beside a real change": {
			Rules: "statusChurn: {heartbeats: [status.seen], unordered: [status.hosts]}",
			Old:   "conditions: [{lastTransitionTime: a}]",
			New:   "x: 1, conditions: [{lastTransitionTime: b}]",
		},
		"a heartbeat": {
			Rules: "statusChurn: {heartbeats: [status.seen], unordered: [status.hosts]}",
			Old:   "seen: '2026-01-01T00:00:00Z'",
			New:   "seen: '2026-01-01T00:04:59Z'",
			Want:  "warn",
		},
		"one that has moved by maxHold": {
			Rules: "statusChurn: {heartbeats: [status.seen], unordered: [status.hosts]}",
			Old:   "seen: '2026-01-01T00:00:00Z'",
			New:   "seen: '2026-01-01T00:05:00Z'",
		},
	})
}
