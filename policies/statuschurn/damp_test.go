package statuschurn_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
)

func TestDamp(t *testing.T) {
	ruletest.Edits(t, ruletest.Status, ruletest.Cases{
		"a moved timestamp is damped": {
			Rules: "statusChurn: {damp: true, heartbeats: [status.seen]}",
			Old:   "conditions: [{lastTransitionTime: a}]",
			New:   "conditions: [{lastTransitionTime: b}]",
			Want:  "conditions: [{lastTransitionTime: a}]",
		},
		"so is an order": {
			Rules: "statusChurn: {damp: true, heartbeats: [status.seen]}",
			Old:   "conditions: [{Ready+}, {Other+}]",
			New:   "conditions: [{Other+}, {Ready+}]",
			Want:  "conditions: [{Ready+}, {Other+}]",
		},
		"not beside a real change": {
			Rules: "statusChurn: {damp: true, heartbeats: [status.seen]}",
			Old:   "conditions: [{lastTransitionTime: a}]",
			New:   "x: 1, conditions: [{lastTransitionTime: b}]",
		},
		"a heartbeat is held": {
			Rules: "statusChurn: {damp: true, heartbeats: [status.seen]}",
			Old:   "seen: '2026-01-01T00:00:00Z'",
			New:   "seen: '2026-01-01T00:04:59Z'",
			Want:  "seen: '2026-01-01T00:00:00Z'",
		},
		"until it has moved maxHold": {
			Rules: "statusChurn: {damp: true, heartbeats: [status.seen]}",
			Old:   "seen: '2026-01-01T00:00:00Z'",
			New:   "seen: '2026-01-01T00:05:00Z'",
		},
		"the order of a history is kept": {
			Rules: "statusChurn: {damp: true}",
			Old:   "og: 3, conditions: [{Ready+}, {Ready-}]",
			New:   "og: 3, conditions: [{Ready-}, {Ready+}]",
		},
		"a stamp makes the write real": {
			Rules: "statusChurn: {damp: true, heartbeats: [status.seen]}, observedGeneration: {stampFrom: Generation}",
			Old:   "og: 2, seen: '2026-01-01T00:00:00Z'",
			New:   "og: 2, seen: '2026-01-01T00:00:01Z'",
			Want:  "og: 3, seen: '2026-01-01T00:00:01Z'",
		},
	})
}
