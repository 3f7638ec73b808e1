package policies

import (
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/policies/observedgeneration"
	"github.com/statute-dev/statute/policies/rule"
)

// enforcement is how hard a policy takes some findings.
type enforcement struct {
	policy *config.Policy
	mode   check.Mode
	// capped is true if they stay below Enforce whatever the policy's mode is.
	capped bool
}

// enforcementOf also applies what is known of the CRD's operator.
func enforcementOf(r config.Resource, options rule.Options) enforcement {
	e := enforcement{r.Policy, r.ModeUnder(options.Limit()), options.Limit() != check.Ceiling(check.Enforce)}
	if options.Name() == observedgeneration.Name && r.DiscardsStatusErrors() {
		e.mode, e.capped = e.mode.AtMost(check.Warn), true
	}
	return e
}

// Decide says what becomes of some findings under a policy in a mode.
func Decide(policy *config.Policy, mode check.Mode, r check.Request, findings []check.Finding) []check.Finding {
	return enforcement{policy: policy, mode: mode}.decide(r, findings)
}

func (e enforcement) decide(r check.Request, findings []check.Finding) []check.Finding {
	for i := range findings {
		e.decideOne(r, &findings[i])
	}
	return findings
}

// decideOne is mirrored in CEL by the outcome facts of the package filters.
func (e enforcement) decideOne(r check.Request, f *check.Finding) {
	f.Policy, f.Contact = e.policy.Name, string(e.policy.Contact)
	f.Advisory = f.Severity != check.Error || e.capped || check.Terminating(r)
	f.Exempt = !r.AtRest && e.policy.Exempt.Match(r.User, r.Groups)

	mode := e.mode
	if f.Exception != "" {
		// The object itself has waived it.
		mode = check.Audit
	} else if excuse, found := e.policy.ExcuseOf(f.Check, r); found {
		f.Exception, f.Until = excuse.Name, string(excuse.Until)
		mode = mode.AtMost(check.Mode(excuse.Mode))
	}

	switch {
	case f.Exempt || mode == check.Audit || f.Severity == check.Hint:
		f.Action = check.ActionLog
	case f.Advisory || mode == check.Warn:
		f.Action = check.ActionWarn
	default:
		f.Action = check.ActionDeny
	}
	if f.Severity == check.Error && !f.Blocks() {
		f.Severity = check.Warning
	}
}
