package summary

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// RecordPrefix starts the record of added fields, which ends the title of status. An annotation
// would outlive a replaced schema, and tools strip descriptions.
const RecordPrefix = "[statute.dev/retrofit:"

// Additions lists what the retrofit added to one version.
type Additions struct {
	Observed, Zero bool
	// Default is true if status had no default before.
	Default bool
	// Lists are the required fields that got an empty list in the default.
	Lists []string
	// Translate and Assume say how status writes are edited.
	Translate, Assume bool
	// Conditions is true if status.conditions was added, and Waiting if Statute's condition is in the default.
	Conditions, Waiting bool
}

type recordWord struct {
	word string
	set  *bool
}

func (m *Additions) words() []recordWord {
	return []recordWord{
		{"slot", &m.Observed}, {"placeholder", &m.Zero}, {"default", &m.Default},
		{"translate", &m.Translate}, {"assume", &m.Assume}, {"conditions", &m.Conditions}, {"waiting", &m.Waiting},
	}
}

const listWord = "list="

// Any reports whether anything was added.
func (m Additions) Any() bool { return m.String() != "" }

// Equal reports whether two records list the same.
func (m Additions) Equal(other Additions) bool { return m.String() == other.String() }

// String is the record as a title has it, or empty.
func (m Additions) String() string {
	var words []string
	for _, w := range m.words() {
		if *w.set {
			words = append(words, w.word)
		}
	}
	for _, name := range m.Lists {
		words = append(words, listWord+url.QueryEscape(name))
	}
	if words == nil {
		return ""
	}
	return RecordPrefix + " " + strings.Join(words, " ") + "]"
}

var recordPattern = regexp.MustCompile(`(?s)^(.*)` + regexp.QuoteMeta(RecordPrefix) + `([^\[\]]*)\]$`)

// CutRecord splits a title into the author's and the record.
func CutRecord(title string) (string, Additions) {
	parts := recordPattern.FindStringSubmatch(title)
	if parts == nil {
		return title, Additions{}
	}
	words := strings.Fields(parts[2])
	var m Additions
	for _, w := range m.words() {
		*w.set = slices.Contains(words, w.word)
	}
	for _, word := range words {
		escaped, isList := strings.CutPrefix(word, listWord)
		if name, err := url.QueryUnescape(escaped); isList && err == nil {
			m.Lists = append(m.Lists, name)
		}
	}
	return parts[1], m
}

// InProperties lists the fields that were added to status.
func (m Additions) InProperties() (names []string) {
	if m.Observed {
		names = append(names, GenerationField)
	}
	if m.Conditions {
		names = append(names, ConditionsField)
	}
	return names
}

// InDefault lists the fields that were added to the default of status.
func (m Additions) InDefault() []string {
	switch {
	case m.Zero:
		return append(slices.Clip(m.Lists), GenerationField)
	case m.Waiting:
		return append(slices.Clip(m.Lists), ConditionsField)
	}
	return m.Lists
}
