package observedgeneration_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies/observedgeneration"
)

func TestLagging(t *testing.T) {
	ruletest.Stored(t, observedgeneration.Lagging(), ruletest.Cases{
		"an old generation waits":                         {New: "status: {og: 2}", Want: "warning"},
		"so does an object that was never seen":           {New: "status: {og: -1}", Want: "warning"},
		"a controller that says why it fails has seen it": {New: "status: {og: 2, conditions: [{Ready-, og: 3}]}"},
		"the current generation does not wait":            {New: "status: {og: 3}"},
	})
}
