package config_test

import (
	"testing"
	"time"

	"github.com/statute-dev/statute/internal/ruletest"
)

func TestExpired(t *testing.T) {
	ruletest.Cases{
		"a date ends at its start":  {Config: "exceptions: {e: {reason: r, names: [a], until: 2027-03-01}}", Want: "hint"},
		"a later time has not come": {Config: "exceptions: {e: {reason: r, names: [a], until: '2027-03-01T00:00:01Z'}}"},
	}.Run(t, func(t *testing.T, c ruletest.Case) string {
		return ruletest.Severities("policy/expired", c.ParsedConfig(t).At(time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC)).CheckDeadlines())
	})
}

func TestExpiring(t *testing.T) {
	ruletest.Cases{
		"in 14 days":   {Config: "exceptions: {e: {reason: r, names: [a], until: 2027-03-15}}", Want: "hint"},
		"in 15":        {Config: "exceptions: {e: {reason: r, names: [a], until: 2027-03-16}}"},
		"it has ended": {Config: "exceptions: {e: {reason: r, names: [a], until: 2027-03-01}}"},
		"never":        {Config: "exceptions: {e: {reason: r, names: [a]}}"},
	}.Run(t, func(t *testing.T, c ruletest.Case) string {
		return ruletest.Severities("policy/expiring", c.ParsedConfig(t).At(time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC)).CheckDeadlines())
	})
}
