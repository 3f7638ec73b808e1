package filters

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/text"
	"github.com/statute-dev/statute/policies/rule"
)

// Builtin is a ValidatingAdmissionPolicy that makes the checks of one policy on resources of one shape.
type Builtin struct {
	Policy string
	// Action is what its bindings must do about a validation that fails.
	Action registrationv1.ValidationAction
	// Routes name the resources. Those of one label need a binding of their own.
	Routes []Route
	// NamespaceSelector is that of its bindings.
	NamespaceSelector *metav1.LabelSelector
	// Spec lacks its matchConstraints.
	Spec registrationv1.ValidatingAdmissionPolicySpec
}

// Builtins returns, in a fixed order, the policies that make the checks with no server, and what they cannot do.
func (l *Language) Builtins(scope Scope, targets []Target) (all []Builtin, leftOut []string) {
	type group struct {
		row                  *sharedRow
		builtIn, selectsKeys bool
	}
	c := l.newCompiler()
	var order []group
	routes := map[group][]Route{}
	for _, m := range c.members(targets) {
		for _, row := range m.rows {
			g := group{row, m.BuiltIn, m.Label != ""}
			if routes[g] == nil {
				order = append(order, g)
			}
			routes[g] = append(routes[g], m.Route)
		}
	}
	for _, g := range order {
		// The API server parses a selector anew for each write, so the gate excludes namespaces for less.
		selector, excluded := scope.Config.NamespaceSelector.Meta(), scope.Excluded
		if g.builtIn {
			// A selector also spares the control plane's writes the gate, and covers Namespaces themselves.
			selector, excluded = scope.Selector(true), nil
		}
		add := func(spec *registrationv1.ValidatingAdmissionPolicySpec, action registrationv1.ValidationAction) {
			if spec == nil {
				return
			}
			if spec.Validations == nil {
				action = registrationv1.Audit
			}
			all = append(all, Builtin{g.row.Policy.Name, action, routes[g], selector, *spec})
		}
		add(c.denying(g.row, excluded), registrationv1.Deny)
		add(c.observing(g.row, excluded), registrationv1.Warn)
		leftOut = append(leftOut, c.leftOut(g.row)...)
	}
	slices.SortStableFunc(all, func(a, b Builtin) int { return cmp.Compare(a.Policy, b.Policy) })
	slices.Sort(leftOut)
	return all, append(slices.Compact(leftOut), leftOutOf(scope.Config)...)
}

func leftOutOf(c *config.Config) []string {
	leftOut := []string{"the checks and edits of CRDs themselves, such as policy/lowered and the retrofit"}
	if c.Audit.All {
		leftOut = append(leftOut, "audit.all, since the audit log has every write anyway")
	}
	for _, e := range c.AllExceptions() {
		if e.Until.Time().After(c.Now) {
			leftOut = append(leftOut, fmt.Sprintf("the end of %s; render again after %s", e.Path(), e.Until))
		}
	}
	return leftOut
}

// denying returns the built-in policy that makes a row's denials outside the excluded
// namespaces, or nil if it has none. It lacks its matchConstraints.
func (c *compiler) denying(row *sharedRow, excluded []string) *registrationv1.ValidatingAdmissionPolicySpec {
	b := c.newBuiltin(row)
	for _, rule := range row.Rules {
		for _, one := range c.checksOf(rule.Name) {
			if rule.Mode == check.Enforce && one.Denies {
				denies := cel.And(c.rule(rule.Name).Decidable, outcomeOf(one).denies, "!terminating", "!exempt")
				b.gates = append(b.gates, suspects(c.rule(rule.Name)))
				b.validate(one, denies, opening{}, "; "+check.ContactLine(string(row.Policy.Contact)))
			}
		}
	}
	return b.finish(excluded)
}

// observing returns the built-in policy that gives a row's warnings, and records
// all of its findings. The API server's own Audit action would record only the first.
func (c *compiler) observing(row *sharedRow, excluded []string) *registrationv1.ValidatingAdmissionPolicySpec {
	b := c.newBuiltin(row)
	for _, rule := range row.Rules {
		for _, one := range c.checksOf(rule.Name) {
			if one.Finds == "" {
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

// leftOut lists what a row has that no built-in policy can do.
func (c *compiler) leftOut(row *sharedRow) []string {
	var all []string
	for _, rule := range row.Rules {
		if c.isEditing(row, rule) {
			all = append(all, "the edits of "+rule.Name)
		}
		for _, one := range c.checksOf(rule.Name) {
			if one.Finds == "" {
				all = append(all, one.Name+", which CEL cannot decide")
			}
		}
	}
	return all
}

type builtin struct {
	compiler  *compiler
	row       *sharedRow
	options   cel.Options
	variables *cel.Variables
	gates     []cel.Expr
	spec      registrationv1.ValidatingAdmissionPolicySpec
}

func (c *compiler) newBuiltin(row *sharedRow) *builtin {
	options := c.options(row, row.Rules)
	var checks []string
	for _, rule := range row.Rules {
		options[string(switchesOf(rule.Name).audits)] = cel.Bool(rule.Mode == check.Audit)
		options[string(switchesOf(rule.Name).isCapped)] = cel.Bool(rule.Capped)
		for _, one := range c.checksOf(rule.Name) {
			checks = append(checks, one.Name)
		}
	}
	options["exceptions"] = row.exceptionsFor(checks, namedRecordOf)
	options["policyName"] = cel.Text(jsonmap.Key(row.Policy.Name))
	return &builtin{compiler: c, row: row, options: options, variables: c.library.Variables(options)}
}

// opening is what stands before a check's own message: a text, or what an expression gives.
type opening struct {
	text     string
	computed cel.Expr
}

// warn has a validation for each way in which a warning can open. The API server computes all
// variables once more for the messages, so a message that chose its own opening would double the work.
func (b *builtin) warn(one rule.CheckDescription, is switches) {
	o := outcomeOf(one)
	warns := o.action + " == 'warn'"
	wouldDeny := cel.And(cel.Not(is.enforces), o.wouldDeny)
	excused := cel.And(o.excuses+" != []", cel.Not(o.isAdvisory))
	b.validate(one, cel.And(warns, wouldDeny), opening{text: check.WouldDeny}, "")
	b.validate(one, cel.And(warns, excused), opening{computed: cel.F("excuseOf(%s)", o.excuses)}, "")
	b.validate(one, cel.And(warns, cel.Not(wouldDeny), cel.Not(excused)), opening{}, "")
}

// validate adds a validation whose message has an opening and a closing around the check's own.
func (b *builtin) validate(one rule.CheckDescription, fails cel.Expr, opens opening, closing string) {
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
	start, end, _ := strings.Cut(check.Finding{Policy: b.row.Policy.Name, Check: one.Name, Message: hole, Advisory: true}.Text(), hole)
	if b.row.Policy.Contact != "" {
		end += closing
	}
	start += opens.text
	if one.Message == "" && opens.computed == "" {
		// A messageExpression is evaluated for writes that pass as well.
		validation.Message = start + static + end
	} else {
		body := b.defused(cmp.Or(one.Message, cel.Quote(static)))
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
