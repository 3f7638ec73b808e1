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
func conditionTest(l language, row health.Row) string {
	test := l.and(
		l.matches(fieldpath.Path{"c", "type"}, row.Conditions, spelling(row.Exact)),
		l.matches(fieldpath.Path{"c", "status"}, row.Is, spelling(row.Exact)))
	if len(row.Reasons) > 0 {
		test = l.and(test, l.matches(fieldpath.Path{"c", "reason"}, row.Reasons, spelling(row.Exact)))
	}
	return test
}

func fieldTest(l language, row health.Row) string {
	return l.or(mapped(row.Fields, func(field health.Path) string {
		if row.Below.IsZero() {
			return l.matches(field.Steps(), row.Is, spelling(row.Exact))
		}
		test := l.number(field.Steps()) + " < " + l.number(row.Below.Steps())
		if row.IfPresent {
			return l.and(l.has(field.Steps()), test)
		}
		return test
	})...)
}

// guardTest is true for a rule without when and unless.
func guardTest(l language, row health.Row) string {
	holds := func(g health.Guard) string {
		if len(g.Is) == 0 {
			return l.has(g.Field.Steps())
		}
		return l.matches(g.Field.Steps(), g.Is, anyCase)
	}
	return l.and(append(mapped(row.When, holds), l.not(l.or(mapped(row.Unless, holds)...)))...)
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
