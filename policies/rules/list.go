// Package rules lists all that Statute checks and edits. The filters, the
// built-in policies, exceptions, the commands and the docs derive from these lists.
package rules

import (
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/policies/childidentity"
	"github.com/statute-dev/statute/policies/conditions"
	"github.com/statute-dev/statute/policies/dependson"
	"github.com/statute-dev/statute/policies/observedgeneration"
	"github.com/statute-dev/statute/policies/reconcilerequest"
	"github.com/statute-dev/statute/policies/rules/conduct"
	"github.com/statute-dev/statute/policies/rules/installation"
	"github.com/statute-dev/statute/policies/spectrigger"
	"github.com/statute-dev/statute/policies/statuschurn"
)

// Checks lists every check, in the order in which findings are reported.
func Checks() []check.Check {
	return []check.Check{
		reconcilerequest.Alias(),
		reconcilerequest.Companion(),
		reconcilerequest.UnknownKey(),
		reconcilerequest.Unhandled(),
		spectrigger.Set(),
		spectrigger.Vendor(),
		childidentity.Changed(),
		childidentity.Removed(),
		childidentity.Owner(),
		childidentity.Duplicate(),
		childidentity.HandedOver(),
		observedgeneration.Missing(),
		observedgeneration.Ahead(),
		observedgeneration.Regressed(),
		observedgeneration.Lagging(),
		observedgeneration.StaleReady(),
		conditions.Duplicate(),
		conditions.ReadyDropped(),
		statuschurn.TimestampOnly(),
		statuschurn.Reordered(),
		dependson.Self(),
		dependson.Cycle(),
		dependson.Behind(),
		dependson.Missing(),
		installation.Unregistered(),
		installation.Unreachable(),
		installation.StaleEntries(),
		installation.StaleConfig(),
		installation.Untested(),
		conduct.FalseReady(),
		conduct.EarlyClaim(),
		conduct.NeverReady(),
		conduct.Unhandled(),
		conduct.Churn(),
	}
}

// Edits lists every edit of an object.
func Edits() []check.Edit {
	return []check.Edit{
		reconcilerequest.Copy(),
		observedgeneration.Stamp(),
		statuschurn.Damp(),
	}
}

// CEL lists the CEL of each rule that checks writes.
func CEL() []check.RuleCEL {
	return []check.RuleCEL{
		reconcilerequest.CEL(),
		spectrigger.CEL(),
		childidentity.CEL(),
		observedgeneration.CEL(),
		conditions.CEL(),
		statuschurn.CEL(),
		dependson.CEL(),
	}
}
