package export

import (
	"slices"

	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/fieldpath"
)

// The two constants, which both languages spell alike.
const yes, no = "true", "false"

// language writes the tests that a rule is made of.
type language interface {
	and(tests ...string) string
	or(tests ...string) string
	not(test string) string
	// has tests that a field is there, and matches that some value at a path has one of the words.
	has(path fieldpath.Path) string
	matches(path fieldpath.Path, words health.Words, spelling spelling) string
	// number is 0 for an absent field. In a string it takes the leading digits.
	number(path fieldpath.Path) string
}

// spelling says whether words can be compared as they are.
type spelling bool

const (
	exact   spelling = true
	anyCase spelling = false
)

// conditionTest is about the condition c.
func conditionTest(l language, rule health.Rule) string {
	test := l.and(
		l.matches(fieldpath.Path{"c", "type"}, rule.Conditions, spelling(rule.Exact)),
		l.matches(fieldpath.Path{"c", "status"}, rule.Is, spelling(rule.Exact)))
	if len(rule.Reasons) > 0 {
		test = l.and(test, l.matches(fieldpath.Path{"c", "reason"}, rule.Reasons, spelling(rule.Exact)))
	}
	return test
}

func fieldTest(l language, rule health.Rule) string {
	return l.or(mapped(rule.Fields, func(field health.Path) string {
		if rule.Below.IsZero() {
			return l.matches(field.Steps(), rule.Is, spelling(rule.Exact))
		}
		test := l.number(field.Steps()) + " < " + l.number(rule.Below.Steps())
		if rule.IfPresent {
			return l.and(l.has(field.Steps()), test)
		}
		return test
	})...)
}

// guardTest is true for a rule without when and unless.
func guardTest(l language, rule health.Rule) string {
	holds := func(g health.Guard) string {
		if len(g.Is) == 0 {
			return l.has(g.Field.Steps())
		}
		return l.matches(g.Field.Steps(), g.Is, anyCase)
	}
	return l.and(append(mapped(rule.When, holds), l.not(l.or(mapped(rule.Unless, holds)...)))...)
}

// operands drops the tests that cannot change the outcome of an operator for which one constant decides.
func operands(tests []string, decisive, neutral string) []string {
	if slices.Contains(tests, decisive) {
		return []string{decisive}
	}
	tests = slices.DeleteFunc(slices.Clone(tests), func(test string) bool { return test == neutral })
	if len(tests) == 0 {
		return []string{neutral}
	}
	return tests
}
