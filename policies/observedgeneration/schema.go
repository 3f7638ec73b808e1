package observedgeneration

import (
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/internal/summary"
)

// CheckSchema says why the rule cannot work on a version that declares a status.
func (o *Options) CheckSchema(v summary.Version) (findings []check.Finding) {
	if !o.IsEnabled() || !v.StatusDeclared {
		return nil
	}
	if !o.CanFill(v) {
		findings = append(findings, check.New("schema/no-observed-generation", status.ObservedPath,
			"the controller cannot store an observedGeneration, so a stale Ready looks current and the observed-generation rule is inactive; "+
				"add the field with `statute lint --patch`").InVersion(v.Name))
	}
	if !v.StatusSubresource {
		findings = append(findings, check.New("schema/no-status-subresource", "status",
			"there is no status subresource, so each status change raises the generation and the observed-generation rule is inactive; "+
				"add subresources.status once the controller writes to /status").InVersion(v.Name))
	}
	return findings
}
