package reconcilerequest_test

import (
	"testing"

	"github.com/statute-dev/statute/internal/ruletest"
)

func TestUnknownKey(t *testing.T) {
	annotated := func(key string) string { return "metadata: {annotations: {" + key + ": a}}" }
	ruletest.Writes(t, "reconcile-request/unknown-key", ruletest.Main, ruletest.Cases{
		"a doubled letter is pointed out":   {New: annotated("reconcile.fluxcd.io/requestedAtt"), Want: "warn"},
		"so are two typos":                  {New: annotated("reconcile.fluxcd.io/rquestedA"), Want: "warn"},
		"and two letters that swap places":  {New: annotated("reconcile.fluxcd.io/reqeustedAt"), Want: "warn"},
		"and a misspelled companion":        {New: annotated("reconcile.fluxcd.io/forcedAt"), Want: "warn"},
		"three typos are another key":       {New: annotated("reconcile.fluxcd.io/request0")},
		"so is one with another prefix":     {New: annotated("reconcile.fluxcd.is/requestedAt")},
		"another letter case is an alias":   {New: annotated("reconcile.fluxcd.io/RequestedAt")},
		"an old misspelling blocks nothing": {Old: annotated("reconcile.fluxcd.io/forcAt"), New: annotated("reconcile.fluxcd.io/forcAt")},
		"a listed alias is no misspelling": {
			Rules: "reconcileRequest: {aliases: [reconcile.fluxcd.io/requestAt]}",
			New:   annotated("reconcile.fluxcd.io/requestAt"),
		},
		"a key may have no prefix": {Rules: "reconcileRequest: {annotation: force-sync}", New: annotated("forcesync"), Want: "warn"},
	})
}
