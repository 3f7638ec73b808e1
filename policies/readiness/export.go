package readiness

import (
	"maps"
	"slices"
	"strings"

	"github.com/statute-dev/statute/policies/fieldpath"
)

// Holds says what the schemas of a kind can store. The printers leave out what it cannot.
type Holds struct {
	Field func(fieldpath.Path) bool
	// Conditions is about status.conditions, and Entries names the lists of status whose items have conditions.
	Conditions bool
	Entries    []string
	// Open is true if conditions can be in a list that no schema names.
	Open bool
	// Top and Dates are about an observedGeneration in status, and in a condition.
	Top, Dates bool
	// Loose is true if a generation or a part of a condition may not have its usual type.
	Loose bool
}

// Export is a reading that is to be printed.
type Export struct {
	// Version is the first that is served, with the storage version before the others.
	Version string
	Reader
	Holds
}

func (e Export) nests() bool { return e.Open || len(e.Entries) > 0 }

func (e Export) readsTop() bool { return e.Holds.Top && !e.Reader.Top.Stamped }

// heldRows returns those that can apply, with the fields that can be there.
func (e Export) heldRows(early bool) (rows []Row) {
	for _, shared := range map[bool][]namedRow{true: e.early, false: e.late}[early] {
		row := *shared.Row
		// An absent count is 0, so it need not be there.
		if row.Below.IsZero() || row.IfPresent {
			row.Fields = slices.DeleteFunc(slices.Clone(row.Fields), func(p Path) bool { return !e.holds(p) })
		}
		hasSubject := len(row.Fields) > 0 || len(row.Conditions) > 0 && (e.Conditions || e.nests())
		if !hasSubject || !row.Below.IsZero() && !e.holds(row.Below) {
			continue
		}
		if last := len(rows) - 1; last >= 0 && rows[last].Means == row.Means && row.covers(rows[last]) {
			rows = rows[:last]
		}
		rows = append(rows, row)
	}
	return rows
}

func (e Export) holds(p Path) bool { return p.steps[0] == "metadata" || e.Field(p.steps) }

// covers is true if the row applies to each condition to which another does.
func (r *Row) covers(other Row) bool {
	sameWord := func(a, b Word) bool { return a.source == b.source }
	return len(r.Conditions) > 0 && len(r.Reasons) == 0 &&
		slices.EqualFunc(r.Conditions, other.Conditions, sameWord) && slices.EqualFunc(r.Is, other.Is, sameWord)
}

// heldSuspensions names the fields of spec that can pause an object.
func (e Export) heldSuspensions() (keys []string) {
	for _, p := range suspensions() {
		if e.holds(p) {
			keys = append(keys, p.steps[1])
		}
	}
	return keys
}

// initial is the part of the default of status that could be taken for a report.
func (e Export) initial() map[string]any {
	fields := maps.Clone(e.Initial)
	if conditions, isList := fields["conditions"].([]any); isList && len(Theirs(conditions)) < len(conditions) {
		delete(fields, "conditions")
	}
	maps.DeleteFunc(fields, func(key string, value any) bool { return key == generationField || isEmpty(value) })
	return fields
}

// search is a glob as a regular expression of some sort. Its zero value finds any text that is not empty.
type search struct {
	pattern        string
	atStart, atEnd bool
}

func (s search) String() string {
	if s.atStart {
		s.pattern = "^" + s.pattern
	}
	if s.atEnd {
		s.pattern += "$"
	}
	return s.pattern
}

// searches has at least one that includes. quote gives the form of one character, and of * and ?.
func (words Words) searches(quote func(rune) string) (includes, excludes []search) {
	for _, w := range words {
		source := w.lower.String()
		s := search{atStart: !strings.HasPrefix(source, "*"), atEnd: !strings.HasSuffix(source, "*")}
		for _, r := range strings.Trim(source, "*") {
			s.pattern += quote(r)
		}
		if w.excludes {
			excludes = append(excludes, s)
		} else {
			includes = append(includes, s)
		}
	}
	if includes == nil || slices.Contains(includes, search{}) {
		includes = []search{{}}
	}
	return includes, excludes
}

// listed writes items with commas between them.
func listed[T any](items []T, write func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = write(item)
	}
	return strings.Join(texts, ", ")
}
