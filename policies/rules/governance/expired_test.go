package governance_test

import (
	"testing"
	"time"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies/rules/governance"
)

func TestExpired(t *testing.T) {
	ruletest.Cases{
		"a date ends at its start":  {Config: "exceptions: {e: {reason: r, names: [a], until: 2027-03-01}}", Want: "hint"},
		"a later time has not come": {Config: "exceptions: {e: {reason: r, names: [a], until: '2027-03-01T00:00:01Z'}}"},
	}.Run(t, func(t *testing.T, c ruletest.Case) string {
		return ruletest.Severities(governance.Expired().Name, c.ParsedConfig(t).At(time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC)).Findings())
	})
}
