package filters

import (
	"cmp"
	"slices"
	"strings"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/text"
)

// Denying returns the built-in policy that makes a row's denials outside the excluded
// namespaces, or nil if it has none. It lacks its matchConstraints.
func (c *Compiler) Denying(row *Row, excluded []string) *registrationv1.ValidatingAdmissionPolicySpec {
	b := c.newBuiltin(row)
	for _, rule := range row.Rules {
		for _, one := range c.checksOf(rule.Name) {
			if rule.Mode == check.Enforce && one.Severity == check.Error {
				denies := cel.And(c.rule(rule.Name).Decidable, outcomeOf(one).denies, "!terminating", "!exempt")
				b.gates = append(b.gates, suspects(c.rule(rule.Name)))
				b.validate(one, denies, opening{}, "; "+check.ContactLine(row.Contact))
			}
		}
	}
	return b.finish(excluded)
}

// Observing returns the built-in policy that gives a row's warnings, and records
// all of its findings. The API server's own Audit action would record only the first.
func (c *Compiler) Observing(row *Row, excluded []string) *registrationv1.ValidatingAdmissionPolicySpec {
	b := c.newBuiltin(row)
	for _, rule := range row.Rules {
		for _, one := range c.checksOf(rule.Name) {
			if one.FindsCEL == "" {
				continue
			}
			// The validations, the messages and the annotation each compute their variables anew, so the gate tests for a change.
			b.gates = append(b.gates, cel.And(suspects(c.rule(rule.Name)), cmp.Or(c.rule(rule.Name).Changes, "true")))
			if rule.Mode != check.Audit {
				b.warn(one, switchesOf(rule.Name))
			}
		}
	}
	b.record()
	return b.finish(excluded)
}

// LeftOut lists what a row has that no built-in policy can do.
func (c *Compiler) LeftOut(row *Row) []string {
	var all []string
	for _, rule := range row.Rules {
		if c.isEditing(rule) {
			all = append(all, "the edits of "+rule.Name)
		}
		for _, one := range c.checksOf(rule.Name) {
			if one.FindsCEL == "" {
				all = append(all, one.Name+", which CEL cannot decide")
			}
		}
	}
	return all
}

type builtin struct {
	compiler  *Compiler
	row       *Row
	options   cel.Options
	variables *cel.Variables
	gates     []cel.Expr
	spec      registrationv1.ValidatingAdmissionPolicySpec
}

func (c *Compiler) newBuiltin(row *Row) *builtin {
	options := c.options(row, row.Rules, true)
	options["policyName"] = cel.Text(jsonmap.Key(row.Name))
	return &builtin{compiler: c, row: row, options: options, variables: c.library.Variables(options)}
}

// opening is what stands before a check's own message: a text, or what an expression gives.
type opening struct {
	text     string
	computed cel.Expr
}

// warn has a validation for each way in which a warning can open. The API server computes all
// variables once more for the messages, so a message that chose its own opening would double the work.
func (b *builtin) warn(one *check.Check, is switches) {
	o := outcomeOf(one)
	warns := o.action + " == 'warn'"
	wouldDeny := cel.And(cel.Not(is.enforces), o.wouldDeny)
	excused := cel.And(o.excuses+" != []", cel.Not(o.isAdvisory))
	b.validate(one, cel.And(warns, wouldDeny), opening{text: check.WouldDeny}, "")
	b.validate(one, cel.And(warns, excused), opening{computed: cel.F("excuseOf(%s)", o.excuses)}, "")
	b.validate(one, cel.And(warns, cel.Not(wouldDeny), cel.Not(excused)), opening{}, "")
}

// validate adds a validation whose message has an opening and a closing around the check's own.
func (b *builtin) validate(one *check.Check, fails cel.Expr, opens opening, closing string) {
	summary := strings.TrimSuffix(one.Summary, ".")
	static := strings.ToLower(summary[:1]) + summary[1:] + "; " + one.Remedy
	validation := registrationv1.Validation{
		Expression: b.variables.Source(cel.Not(fails)),
		// The default is Invalid, on which Flux with force: true deletes the object.
		Reason: new(metav1.StatusReasonForbidden),
	}
	if validation.Expression == "true" {
		return
	}
	const hole = "\x00"
	start, end, _ := strings.Cut(check.Finding{Policy: b.row.Name, Check: one.Name, Message: hole, Advisory: true}.Text(), hole)
	if b.row.Contact != "" {
		end += closing
	}
	start += opens.text
	if one.MessageCEL == "" && opens.computed == "" {
		// A messageExpression is evaluated for writes that pass as well.
		validation.Message = start + static + end
	} else {
		body := b.defused(cmp.Or(one.MessageCEL, cel.Quote(static)))
		validation.MessageExpression = b.variables.Source(cel.F("%s + (%s) + (%s) + %s", cel.Quote(start), cmp.Or(opens.computed, "''"), body, cel.Quote(end)))
	}
	b.spec.Validations = append(b.spec.Validations, validation)
}

func (b *builtin) defused(body cel.Expr) cel.Expr {
	for _, word := range slices.Compact(slices.Sorted(slices.Values(text.DeletionWords(b.options.Key())))) {
		body = cel.F("(%s).replace(%s, %s)", body, cel.Quote(word), cel.Quote(text.Defuse(word)))
	}
	return body
}

// record leaves the findings in the audit annotation that the webhook would.
func (b *builtin) record() {
	all := cel.Expr("''")
	for _, rule := range b.row.Rules {
		for _, one := range b.compiler.checksOf(rule.Name) {
			o := outcomeOf(one)
			all += cel.F(" + (%s == '' ? '' : ',' + %s)", o.action, o.record)
		}
	}
	if b.variables.Source(all) == `""` {
		return
	}
	list := cel.F("[%s].map(records, records == '' ? '' : '[' + records.substring(1) + ']')[0]", all)
	b.spec.AuditAnnotations = []registrationv1.AuditAnnotation{{Key: "findings", ValueExpression: b.variables.Source(list)}}
}

func (b *builtin) finish(excluded []string) *registrationv1.ValidatingAdmissionPolicySpec {
	if b.spec.Validations == nil && b.spec.AuditAnnotations == nil {
		return nil
	}
	inReach := cel.Not(cel.F("objectNamespace in %s", cel.Data(append([]string{}, excluded...))))
	gate := b.compiler.library.Scope([]cel.Options{b.options}, "").Condition(cel.And(cel.Or(b.gates...), "covered", inReach))
	b.spec.MatchConditions = []registrationv1.MatchCondition{{Name: "not-plainly-conforming", Expression: gate}}
	// Under Fail, an evaluation error would be a refusal with 422.
	b.spec.FailurePolicy = new(registrationv1.Ignore)
	for _, v := range b.variables.Used() {
		b.spec.Variables = append(b.spec.Variables, registrationv1.Variable{Name: v.Name, Expression: v.Expression})
	}
	return &b.spec
}
