package readiness

import (
	"slices"
	"strings"
)

const shorthandName = "readyConditions"

// Shorthand returns the rows that readyConditions, alarmConditions and unsettledPhases stand for.
// Which of their words name a failure, it asks the general dialect.
func Shorthand(ready, alarms, phases []string) *Dialect {
	reader := Reader{dialects: []Named{{Name: GeneralName, Dialect: general()}}}
	failures := func(words []string, statusWith func(word string) map[string]any) Words {
		return literals(slices.DeleteFunc(slices.Clone(words), func(word string) bool {
			return !reader.Read(map[string]any{"status": statusWith(word)}).State.Fails()
		})...)
	}
	conditionThatIs := func(value string) func(string) map[string]any {
		return func(kind string) map[string]any {
			return map[string]any{"conditions": []any{map[string]any{"type": kind, "status": value}}}
		}
	}
	isTrue, notTrue := literals("True"), Words{newWord("!True")}
	fields := []Path{newPath("status.phase"), newPath("status.state")}
	rows := []Row{
		{Conditions: literals("Stalled"), Is: isTrue, Means: "Stalled"},
		{Conditions: failures(alarms, conditionThatIs("True")), Is: isTrue, Means: "Failing"},
		{Conditions: literals(alarms...), Is: isTrue, Means: "Working"},
		{Fields: fields, Is: failures(phases, func(word string) map[string]any { return map[string]any{"phase": word} }), Means: "Failing"},
		{Fields: fields, Is: literals(phases...), Means: "Working"},
		{Conditions: failures(ready, conditionThatIs("False")), Is: literals("False"), Means: "Failing"},
	}
	for _, row := range general().Rows {
		if row.Conditions.match("ready") && len(row.Reasons) > 0 && row.Means != "Paused" {
			rows = append(rows, Row{Conditions: literals(ready...), Is: row.Is, Reasons: row.Reasons, Means: row.Means})
		}
	}
	rows = append(rows, Row{Conditions: literals(ready...), Is: notTrue, Means: "Working"}, Row{Conditions: literals(ready...), Is: isTrue, Means: "Ready"})
	return &Dialect{Rows: slices.DeleteFunc(rows, func(row Row) bool { return row.Validate() != nil })}
}

// literals takes the meaning out of what would be special in a glob.
func literals(plain ...string) (words Words) {
	for _, word := range plain {
		if word != "" {
			words = append(words, newWord(strings.NewReplacer("*", "?", "!", "?").Replace(word)))
		}
	}
	return words
}
