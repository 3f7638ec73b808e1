package health

import (
	"slices"
	"strings"
)

const addedName = "added words"

// Added are the words that a user has added to readyConditions, alarmConditions and unsettledPhases.
type Added struct{ Ready, Alarms, Phases []string }

// dialect has the rules that go before the catalogue. Which words name a failure, it asks the general dialect.
func (a Added) dialect() *Dialect {
	isFailure := func(status map[string]any) bool { return generalResult(status).State.Fails() }
	failingAlarms := filter(a.Alarms, func(word string) bool { return isFailure(withCondition(word, "True")) })
	failingPhases := filter(a.Phases, func(word string) bool { return isFailure(map[string]any{"phase": word}) })
	failingIfFalse := filter(a.Ready, func(word string) bool { return isFailure(withCondition(word, "False")) })
	failureReasons := general().Rules[slices.IndexFunc(general().Rules, func(r Rule) bool { return len(r.Reasons) > 0 })].Reasons

	phase := []Path{newPath("status.phase"), newPath("status.state")}
	rules := []Rule{
		{Conditions: literals(failingAlarms...), Is: literals("True"), Means: "Failing"},
		{Fields: phase, Is: literals(failingPhases...), Means: "Failing"},
		{Conditions: literals(failingIfFalse...), Is: literals("False"), Means: "Failing"},
		{Conditions: literals(a.Ready...), Is: notTrue(), Reasons: failureReasons, Means: "Failing"},
		{Conditions: literals(a.Alarms...), Is: literals("True"), Means: "Working"},
		{Fields: phase, Is: literals(a.Phases...), Means: "Working"},
		{Conditions: literals(a.Ready...), Is: notTrue(), Means: "Working"},
	}
	return &Dialect{Rules: filter(rules, func(rule Rule) bool { return rule.Validate() == nil })}
}

// generalResult is what the general dialect alone makes of a status.
func generalResult(status map[string]any) Result {
	return Reader{}.with(Named{Name: GeneralName, Dialect: general()}).Read(map[string]any{"status": status})
}

func withCondition(conditionType, status string) map[string]any {
	return map[string]any{"conditions": []any{map[string]any{"type": conditionType, "status": status}}}
}

func notTrue() Words { return Words{newWord("!True")} }

// literals takes the meaning out of what would be special in a glob.
func literals(plain ...string) (words Words) {
	for _, word := range plain {
		if word != "" {
			words = append(words, newWord(strings.NewReplacer("*", "?", "!", "?").Replace(word)))
		}
	}
	return words
}

func filter[T any](all []T, keeps func(T) bool) (kept []T) {
	for _, item := range all {
		if keeps(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
