package filters

import (
	"cmp"
	"strings"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/policies/rule"
)

// outcomeFacts say in CEL what becomes of a check's findings. They mirror how the core decides them.
const outcomeFacts cel.Facts = `
option includedNamespaces, excludedNamespaces, exemptUsers, exemptGroups, policyName
covered = includedNamespaces == '' && excludedNamespaces == '' || objectNamespace == ''
    || (includedNamespaces == '' || objectNamespace.matches(includedNamespaces)) && !named(objectNamespace, excludedNamespaces)
exempt = named(user, exemptUsers) || inGroups(exemptGroups, 16000000)
actionOn(found, audits, lowered, denies) = !found ? ''
    : audits || exempt || lowered.exists(exception, exception.mode == 'Audit') ? 'log' : denies ? 'deny' : 'warn'
excuseOf(excuses) = excuses == [] ? '' : asText(excuses[0].excuse)
recordOf(identity, action, advisory, lowered) = '{"policy":' + policyName + identity + ',"action":"' + action
    + (advisory ? '","advisory":true' : '","advisory":false') + (exempt ? ',"exempt":true' : '')
    + (lowered == [] ? '' : ',"exception":' + lowered[0].name) + '}'
`

// switches are the options that say how one rule is set for a resource.
type switches struct{ isOn, enforces, audits, isCapped cel.Expr }

func switchesOf(rule string) switches {
	return switches{identifier(rule, "IsOn"), identifier(rule, "Enforces"), identifier(rule, "Audits"), identifier(rule, "IsCapped")}
}

func (s switches) facts() cel.Facts {
	return cel.Option(s.isOn) + cel.Option(s.enforces) + cel.Option(s.audits) + cel.Option(s.isCapped)
}

// outcome names the facts about one check.
type outcome struct {
	// found, denies, isAdvisory and wouldDeny are booleans. excuses lists the config's exceptions that apply, and lowered adds the object's own waiver.
	found, denies, isAdvisory, wouldDeny, excuses, lowered cel.Expr
	// action is empty without a finding, and record is the finding in JSON.
	action, record cel.Expr
}

func outcomeOf(c rule.CheckDescription) outcome {
	name := func(suffix string) cel.Expr { return identifier(c.Name, suffix) }
	return outcome{name("Found"), name("Denies"), name("IsAdvisory"), name("WouldDeny"), name("Excuses"), name("Exceptions"), name("Action"), name("Record")}
}

func factsOf(c rule.CheckDescription, rule rule.Description) cel.Facts {
	o, is := outcomeOf(c), switchesOf(rule.Name)
	mild, waived := cmp.Or(c.Advisory, "false"), cmp.Or(c.Waived, "false")
	if !c.Denies {
		mild = "true"
	}
	waiver := cel.Data([]map[string]string{{"name": jsonmap.Key(c.Waiver), "mode": string(check.Audit)}})
	identity := cel.Quote(`,"check":` + jsonmap.Key(c.Name) + `,"message":` + jsonmap.Key(c.Summary))
	return cel.Share(o.found, cel.And(rule.Decidable, cmp.Or(c.Finds, "false"))) +
		cel.Define(o.denies, cel.And(cel.Not(mild), o.found, cel.Not(waived), cel.F("!excepted(%s)", cel.Quote(c.Name)))) +
		cel.Define(o.isAdvisory, cel.Or(is.isCapped, "terminating", mild)) +
		cel.Define(o.excuses, cel.F("exceptions.filter(exception, applies(exception, %s))", cel.Quote(c.Name))) +
		cel.Define(o.lowered, cel.F("((%s) ? %s : []) + %s", waived, waiver, o.excuses)) +
		cel.Define(o.wouldDeny, cel.F("!%s && %s == []", o.isAdvisory, o.lowered)) +
		cel.Define(o.action, cel.F("actionOn(%s && %s, %s, %s, %s && %s)", suspicionOf(rule.Name), o.found, is.audits, o.lowered, is.enforces, o.wouldDeny)) +
		cel.Define(o.record, cel.F("recordOf(%s, %s, %s, %s)", identity, o.action, o.isAdvisory, o.lowered))
}

// identifier turns spec-trigger/set and Found into specTriggerSetFound.
func identifier(name, suffix string) cel.Expr {
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '/' })
	for i := 1; i < len(words); i++ {
		words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
	}
	return cel.Expr(strings.Join(words, "") + suffix)
}

// suspects is true for a write that a rule's short test does not pass.
func suspects(rule rule.Description) cel.Expr {
	return cel.And(switchesOf(rule.Name).isOn, cel.Not(rule.Passes))
}

// suspicionOf names the fact that holds suspects. That has its facts to itself, so that a conforming write computes none for the rest.
func suspicionOf(rule string) cel.Expr { return identifier(rule, "Suspects") }

// suspected goes before found and denied, so that the facts which they share are not computed for a conforming write.
// It is true if no rule enforces, since then they share none.
func (c *compiler) suspected() cel.Expr {
	var enforces, suspicions []cel.Expr
	for _, rule := range c.checking() {
		enforces = append(enforces, switchesOf(rule.Name).enforces)
		suspicions = append(suspicions, suspicionOf(rule.Name))
	}
	return cel.Or(cel.Not(cel.Or(enforces...)), cel.Or(suspicions...))
}

// denied is true for a write that the row denies.
func (c *compiler) denied() cel.Expr {
	var byRule []cel.Expr
	for _, rule := range c.checking() {
		var byCheck []cel.Expr
		for _, one := range c.checksOf(rule.Name) {
			byCheck = append(byCheck, outcomeOf(one).denies)
		}
		byRule = append(byRule, cel.And(switchesOf(rule.Name).enforces, suspicionOf(rule.Name), rule.Decidable, cel.Or(byCheck...)))
	}
	return cel.And(cel.Or(byRule...), "!terminating", "covered", "!exempt")
}

// found is true at least for a write in which a rule finds something.
func (c *compiler) found() cel.Expr {
	var byRule []cel.Expr
	for _, rule := range c.checking() {
		sends := []cel.Expr{cel.Not(rule.Decidable)}
		for _, one := range c.checksOf(rule.Name) {
			sends = append(sends, cmp.Or(one.Sends, outcomeOf(one).found))
		}
		byRule = append(byRule, cel.And(suspicionOf(rule.Name), cel.Or(sends...)))
	}
	return cel.Or(byRule...)
}
