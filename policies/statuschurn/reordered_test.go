package statuschurn_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
)

func TestReordered(t *testing.T) {
	ruletest.Writes(t, "status-churn/reordered", ruletest.Status, ruletest.Cases{
		"conditions in another order": {
			Rules: "statusChurn: {heartbeats: [status.seen], unordered: [status.hosts]}",
			Old:   "conditions: [{Ready+}, {Other+}]",
			New:   "conditions: [{Other+}, {Ready+}]",
			Want:  "warn",
		},
		"a listed list in another order": {
			Rules: "statusChurn: {heartbeats: [status.seen], unordered: [status.hosts]}",
			Old:   "hosts: [a, b]",
			New:   "hosts: [b, a]",
			Want:  "warn",
		},
		"a repeated item is a change": {
			Rules: "statusChurn: {heartbeats: [status.seen], unordered: [status.hosts]}",
			Old:   "hosts: [a, b, b]",
			New:   "hosts: [b, a, a]",
		},
		"another list's order may mean something": {
			Rules: "statusChurn: {heartbeats: [status.seen], unordered: [status.hosts]}",
			Old:   "steps: [a, b]",
			New:   "steps: [b, a]",
		},
	})
}
