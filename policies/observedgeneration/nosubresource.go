package observedgeneration

import "github.com/statute-dev/statute/internal/check"

// NoSubresource warns of a CRD that declares status without the /status subresource.
func NoSubresource() check.Check {
	return check.Check{
		Name:     "schema/no-status-subresource",
		Summary:  "Status is declared without the status subresource.",
		Severity: check.Warning,
		MadeBy:   check.Webhook | check.Lint | check.Scan,
		Disables: Name,
		Message:  "there is no status subresource, so each status change raises the generation and the observed-generation rule is inactive",
		Remedy:   "add subresources.status once the controller writes to /status",
		Finds: check.In(func(v declared) []check.Fault {
			return check.If(!v.StatusSubresource, check.Fault{Path: "status"})
		}),
	}
}
