package retrofitting_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies/rules/retrofitting"
)

func TestUnrepairable(t *testing.T) {
	ruletest.Cases{
		"a verb is lacking": {New: "watch", Want: "warning"},
		"none is":           {},
	}.Run(t, func(_ *testing.T, c ruletest.Case) string {
		one := retrofitting.Unrepairable()
		return ruletest.Severities(one.Name, check.Run([]check.Check{one}, check.Doctor, retrofitting.Ungranted{CRD: "widgets.example.com", Verb: c.New}))
	})
}
