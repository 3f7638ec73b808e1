package policies

import (
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/policies/observedgeneration"
	"github.com/statute-dev/statute/policies/rules/retrofitting"
)

// binding is one rule of one policy at work on a target.
type binding struct {
	policy *policy
	rule   string
	mode   check.Mode
	// capped is true if the rule stays below Enforce whatever the policy's mode is.
	capped bool
	reader check.Reader
	// child is true if the target is one of the policy's children.
	child bool
	// atRest is true if what is judged is an object, which has no writer.
	atRest bool
}

func (p *policy) binding(options check.Options, mode check.Mode) binding {
	return binding{policy: p, rule: options.Name(), mode: mode, capped: options.Limit() != check.Ceiling(check.Enforce)}
}

// binding also applies what is known of the CRD's operator.
func (g governed) binding(options check.Options, mode check.Mode) binding {
	b := g.policy.binding(options, mode)
	if b.rule == observedgeneration.Name && g.discardsStatusErrors() {
		b.mode = mode.AtMost(check.Warn)
		b.capped = true
	}
	return b
}

// stamps is true for the retrofit's stamp, which follows the mark in the CRD: in every mode and namespace, and for every writer.
func (b binding) stamps() bool { return b.rule == retrofitting.Name }

// decide says what becomes of a finding. The compiler's outcome facts mirror it.
func (b binding) decide(c check.Request, f check.Finding) check.Finding {
	f.Policy, f.Contact = b.policy.name, b.policy.contact
	f.Advisory = f.Severity != check.Error || b.capped || check.Terminating(c)
	f.Exempt = !b.atRest && b.policy.exempt.Match(c.User, c.Groups)
	mode := b.mode
	if f.Exception != "" {
		// The object itself has waived it.
		mode = check.Audit
	} else if e, found := b.policy.exceptions.Find(f.Check, c, b.atRest); found {
		f.Exception, f.Until = e.Name, string(e.Until)
		mode = mode.AtMost(check.Mode(e.Mode))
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
	return f
}

// decideAtRest is for an object that has no writer.
func (b binding) decideAtRest(c check.Request, f check.Finding) check.Finding {
	b.atRest = true
	return b.decide(c, f)
}
