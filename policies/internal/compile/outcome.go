package compile

import (
	"cmp"
	"strings"

	"github.com/statute-dev/statute/policies/internal/cel"
	"github.com/statute-dev/statute/policies/internal/check"
	"github.com/statute-dev/statute/policies/internal/jsonmap"
)

// outcomeFacts say in CEL what becomes of one check's findings. They mirror how the core decides them.
func outcomeFacts(c check.Check, g check.Grammar, anyUsual cel.Expr) cel.Facts {
	const template = `
CHECKFaults = FINDS
CHECKIsMild = MILD
CHECKIsWaived = WAIVED
CHECKDenies = !CHECKIsMild && CHECKFaults && !CHECKIsWaived && !excepted(NAME)
CHECKFound = (USUAL) || !(ANYUSUAL) && (DECIDABLE) && CHECKFaults
CHECKIsAdvisory = RULEIsCapped || terminating || (USUAL) || CHECKIsMild
CHECKExceptions = (CHECKIsWaived ? WAIVER : []) + exceptions.filter(exception, applies(exception, NAME))
CHECKWouldDeny = !CHECKIsAdvisory && CHECKExceptions == []
CHECKAction = !CHECKFound ? ''
    : RULEAudits || exempt || CHECKExceptions.exists(exception, exception.mode == 'Audit') ? 'log'
    : RULEEnforces && CHECKWouldDeny ? 'deny' : 'warn'
`
	mild := cmp.Or(c.AdvisoryCEL, "false")
	if c.Weight != check.Denies {
		mild = "true"
	}
	waiver := []map[string]string{{"name": jsonmap.Key(c.Waiver), "mode": string(check.Audit)}}
	return cel.Facts(strings.NewReplacer(
		"CHECK", identifier(c.Name, ""),
		"RULE", identifier(c.Rule(), ""),
		"NAME", string(cel.Quote(c.Name)),
		"FINDS", string(cmp.Or(c.FindsCEL, "false")),
		"MILD", string(mild),
		"WAIVED", string(cmp.Or(c.WaivedCEL, "false")),
		"WAIVER", string(cel.Data(waiver)),
		"ANYUSUAL", string(anyUsual),
		"USUAL", string(cmp.Or(c.UsualCEL, "false")),
		"DECIDABLE", string(g.Decidable),
	).Replace(template))
}

// suspects is true for a write that a rule's short test does not pass.
func suspects(g check.Grammar) cel.Expr { return cel.And(fact(g.Rule, "IsOn"), cel.Not(g.Quiet)) }

// guard says when a rule's full tests are needed.
type guard func(check.Grammar) cel.Expr

// denied is true for a write that the row denies.
func (c *Compiler) denied(when guard) cel.Expr {
	var byRule []cel.Expr
	for _, g := range c.grammars {
		var byCheck []cel.Expr
		for _, one := range c.checksOf(g.Rule) {
			byCheck = append(byCheck, fact(one.Name, "Denies"))
		}
		byRule = append(byRule, cel.And(fact(g.Rule, "Enforces"), when(g), g.Decidable, cel.Or(byCheck...)))
	}
	return cel.And(cel.Or(byRule...), "!terminating", "covered", "!exempt")
}

// usual is true for a write that one of the rule's checks knows at a glance to be warned.
func (c *Compiler) usual(rule string) cel.Expr {
	var tests []cel.Expr
	for _, one := range c.checksOf(rule) {
		tests = append(tests, cmp.Or(one.UsualCEL, "false"))
	}
	return cel.Or(tests...)
}

func (c *Compiler) unlessPlain(g check.Grammar) cel.Expr {
	return cel.And(cel.Not(g.Quiet), cel.Not(c.usual(g.Rule)))
}

func always(check.Grammar) cel.Expr { return "true" }

// found is true at least for a write in which one of some rules finds something, and which passes a last test.
func (c *Compiler) found(wanted func(rule string) bool, last func(guard) cel.Expr) cel.Expr {
	var gates, ways, byRule []cel.Expr
	for _, g := range c.grammars {
		if !wanted(g.Rule) {
			continue
		}
		sends := []cel.Expr{cel.Not(g.Decidable)}
		for _, one := range c.checksOf(g.Rule) {
			sends = append(sends, cmp.Or(one.SendsCEL, one.FindsCEL))
		}
		isAnother := func(other check.Grammar) cel.Expr { return cel.Data(other.Rule != g.Rule) }
		gates = append(gates, suspects(g))
		ways = append(ways, cel.Apart(cel.And(fact(g.Rule, "IsOn"), c.usual(g.Rule), last(isAnother))))
		byRule = append(byRule, cel.And(suspects(g), cel.Or(sends...)))
	}
	ways = append(ways, cel.And(cel.Or(byRule...), last(always)))
	// The gates come first on their own, so that a conforming write computes no shared fact.
	return cel.And(cel.Or(gates...), cel.Or(ways...))
}
