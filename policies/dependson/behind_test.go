package dependson_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
)

func TestBehind(t *testing.T) {
	ruletest.Cases{
		"an update overtakes its dependency": {
			Old:  "spec: {dependsOn: [{name: db}]}",
			New:  "metadata: {labels: {v: '2'}}, spec: {dependsOn: [{name: db}]}",
			Want: "warn",
		},
		"one that follows it": {
			Old: "spec: {dependsOn: [{name: db}]}",
			New: "metadata: {labels: {v: '1'}}, spec: {dependsOn: [{name: db}]}",
		},
		"a missing dependency has no version": {
			Old: "spec: {dependsOn: [{name: x}]}",
			New: "metadata: {labels: {v: '2'}}, spec: {dependsOn: [{name: x}]}",
		},
	}.Run(t, func(t *testing.T, c ruletest.Case) string {
		return ruletest.Actions("depends-on/behind", decide(t, c))
	})
}
