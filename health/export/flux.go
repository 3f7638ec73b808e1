package export

import (
	"slices"
	"strings"

	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/fieldpath"
)

// flux prints one check. Flux itself waits while an integer status.observedGeneration differs from the generation.
type flux struct {
	Check
	fluxCEL
}

// Flux returns the expressions current and failed of healthCheckExprs. failed is empty unless a failure can be shown to be this generation's.
func (c Check) Flux() (current, failed string) {
	f := flux{c, fluxCEL{c.IsText}}
	current = f.and("!has(metadata.deletionTimestamp)", f.decide(f.passes, f.isCurrent()))
	failed = f.decide(f.fails, f.isDated())
	if failed == no {
		return cel.ForPeople(current), ""
	}
	return cel.ForPeople(current), cel.ForPeople(failed)
}

func (f flux) passes(state health.State) string {
	switch {
	case state == health.Ready, state == health.Paused && f.Conditions != "conditions":
		return yes
	case state == health.Paused:
		// As kstatus alone does.
		return "!status.?conditions.orValue([]).exists(c, c.type == 'Ready' && c.status != 'True')"
	}
	return no
}

func (flux) fails(state health.State) string {
	if state == health.Stalled {
		return yes
	}
	return no
}

// decide tries the rules in their order. Those on status count only if it is about this generation.
func (f flux) decide(outcome func(health.State) string, isAboutNow string) string {
	early, late := f.rules()
	decision := outcome(f.Otherwise.State())
	takesAbsentCount := func(rule health.Rule) bool { return !rule.Below.IsZero() && outcome(rule.Means.State()) != no }
	if decision != no || slices.ContainsFunc(late, takesAbsentCount) {
		isAboutNow = f.and("size(status) > 0", isAboutNow)
	}
	if decision == no {
		late = withoutNeedless(late, outcome)
	}
	for _, run := range slices.Backward(runs(late, outcome)) {
		decision = f.choose(f.test(run...), outcome(run[0].Means.State()), decision)
	}
	decision = f.and(isAboutNow, decision)
	if f.isNested() && decision != no {
		decision = "[" + f.items() + "].exists(items, " + decision + ")"
	}

	whilePaused := outcome(health.Paused)
	if whilePaused != yes && whilePaused != no && f.Reader.Initial == nil {
		// To read a status that is absent is an error, and CEL cannot test for one.
		whilePaused = f.or("has(metadata.managedFields) && !metadata.managedFields.exists(m, has(m.subresource))", whilePaused)
	}
	for _, field := range f.suspensions() {
		decision = f.choose(celValue(field.Steps(), no)+" == true", whilePaused, decision)
	}
	for _, rule := range slices.Backward(early) {
		switch state := rule.Means.State(); state {
		case health.Paused:
			decision = f.choose(f.test(rule), whilePaused, decision)
		default:
			decision = f.choose(f.test(rule), outcome(state), decision)
		}
	}
	return decision
}

func (f flux) choose(test, then, otherwise string) string {
	switch then {
	case yes:
		return f.or(test, otherwise)
	case no:
		return f.and(f.not(test), otherwise)
	}
	return "(" + test + " ? " + then + " : " + otherwise + ")"
}

// runs groups the rules on conditions that follow each other with one outcome, so that they share a loop.
func runs(rules []health.Rule, outcome func(health.State) string) (all [][]health.Rule) {
	for i, rule := range rules {
		if i > 0 && len(rule.Fields) == 0 && len(rules[i-1].Fields) == 0 && outcome(rule.Means.State()) == outcome(rules[i-1].Means.State()) {
			all[len(all)-1] = append(all[len(all)-1], rule)
		} else {
			all = append(all, []health.Rule{rule})
		}
	}
	return all
}

func withoutNeedless(rules []health.Rule, outcome func(health.State) string) (needed []health.Rule) {
	for i, rule := range rules {
		if outcome(rule.Means.State()) != no || overlaps(rule, rules[i+1:], outcome) {
			needed = append(needed, rule)
		}
	}
	return needed
}

// overlaps is false if a rule cannot apply together with any later one that counts, so that it can be left out.
func overlaps(rule health.Rule, later []health.Rule, outcome func(health.State) string) bool {
	subject := func(r health.Rule) string {
		types, excluded := r.Conditions.Globs()
		names := append(mapped(r.Fields, health.Path.String), types...)
		if len(names) != 1 || excluded != nil || !r.Below.IsZero() || strings.ContainsAny(names[0], "*?[") || types != nil && names[0] != "Ready" {
			return ""
		}
		return names[0]
	}
	return slices.ContainsFunc(later, func(other health.Rule) bool {
		values, _ := other.Is.Globs()
		isApart := subject(rule) != "" && subject(rule) == subject(other) && values != nil && arePlain(values) && !slices.ContainsFunc(values, rule.Is.Match)
		return outcome(other.Means.State()) != no && !isApart
	})
}

// test takes one rule on fields, or some on conditions.
func (f flux) test(rules ...health.Rule) string {
	if len(rules[0].Fields) > 0 {
		return f.and(fieldTest(f, rules[0]), guardTest(f, rules[0]))
	}
	tests := mapped(rules, func(rule health.Rule) string { return f.and(conditionTest(f, rule), guardTest(f, rule)) })
	return f.someCondition(f.and(f.or(tests...), f.counts()))
}

// counts is false for a condition that is left over from another generation.
func (f flux) counts() string {
	if !f.InConditions {
		return yes
	}
	return f.or(f.hasObserved(), "c.?observedGeneration.orValue(0) in [0, metadata.generation]")
}

func (f flux) hasObserved() string {
	if f.InStatus && !f.IsText(fieldpath.Path{"status", "observedGeneration"}) {
		return "has(status.observedGeneration)"
	}
	return no
}

func (f flux) someCondition(test string) string {
	if !f.isNested() {
		return "status.?conditions.orValue([]).exists(c, " + test + ")"
	}
	return "items.exists(p, p.?conditions.orValue([]).exists(c, " + test + "))"
}

// items are those of the list in status that count.
func (f flux) items() string {
	all := celValue(fieldpath.Path{"status", f.Conditions}, "[]")
	if !f.HasParents {
		return all
	}
	return all + ".filter(p, spec.?parentRefs.orValue([]).exists(r, ['kind', 'name', 'sectionName', 'port'].all(key, r[?key] == p.parentRef[?key])" +
		" && r.?namespace.or(metadata.?namespace) == p.parentRef.?namespace.or(metadata.?namespace)))"
}

// isCurrent has the tests of the generation that neither Flux nor the rules make.
func (f flux) isCurrent() string {
	test := yes
	if f.InStatus && f.hasObserved() == no {
		test = f.or(f.not("status.?observedGeneration.orValue('').matches('^[0-9]+$')"), "status.observedGeneration == string(metadata.generation)")
	}
	if !f.InConditions {
		return test
	}

	_, late := f.rules()
	passing := slices.DeleteFunc(late, func(rule health.Rule) bool { return !rule.Means.State().Passes() })
	isByField := f.Otherwise.State().Passes() || slices.ContainsFunc(passing, func(rule health.Rule) bool { return len(rule.Fields) > 0 })
	if isByField {
		test = f.and(test, f.or(f.not(f.someCondition(f.not(f.counts()))), f.someCondition(isThisGeneration)))
	}
	types := f.readyTypes()
	needsAnother := func(rule health.Rule) bool {
		names, _ := rule.Conditions.Globs()
		return !slices.Equal(names, types)
	}
	if isByField || f.isNested() || len(types) > 1 || slices.ContainsFunc(passing, needsAnother) {
		test = f.and(test, f.not(f.someCondition(f.and(celOneOf("c.type", types, exact), f.not(f.counts())))))
	}
	return test
}

const isThisGeneration = "c.?observedGeneration.orValue(0) == metadata.generation"

// isDated keeps an old failure from failing the commit that mends it.
func (f flux) isDated() string {
	if f.InConditions {
		return f.or(f.hasObserved(), f.someCondition(isThisGeneration))
	}
	return f.hasObserved()
}
