package summary

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// MarkPrefix starts the mark, which ends the title of status. An annotation
// would outlive a replaced schema, and tools strip descriptions.
const MarkPrefix = "[statute.dev/retrofit:"

// Mark lists what the retrofit added to one version.
type Mark struct {
	Slot, Placeholder bool
	// Default is true if status had no default before.
	Default bool
	// Lists are the required fields that got an empty list in the default.
	Lists []string
	// Translate and Assume say how status writes are stamped.
	Translate, Assume bool
	// Conditions is true if status.conditions was added, and Waiting if Statute's condition is in the default.
	Conditions, Waiting bool
}

type markWord struct {
	word string
	set  *bool
}

func (m *Mark) words() []markWord {
	return []markWord{
		{"slot", &m.Slot}, {"placeholder", &m.Placeholder}, {"default", &m.Default},
		{"translate", &m.Translate}, {"assume", &m.Assume}, {"conditions", &m.Conditions}, {"waiting", &m.Waiting},
	}
}

const listWord = "list="

// Any reports whether anything was added.
func (m Mark) Any() bool { return m.String() != "" }

// Equal reports whether two marks list the same.
func (m Mark) Equal(other Mark) bool { return m.String() == other.String() }

// String is the mark as a title has it, or empty.
func (m Mark) String() string {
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
	return MarkPrefix + " " + strings.Join(words, " ") + "]"
}

var markPattern = regexp.MustCompile(`(?s)^(.*)` + regexp.QuoteMeta(MarkPrefix) + `([^\[\]]*)\]$`)

// CutMark splits a title into the author's and the mark.
func CutMark(title string) (string, Mark) {
	parts := markPattern.FindStringSubmatch(title)
	if parts == nil {
		return title, Mark{}
	}
	words := strings.Fields(parts[2])
	var m Mark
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
func (m Mark) InProperties() (names []string) {
	if m.Slot {
		names = append(names, GenerationField)
	}
	if m.Conditions {
		names = append(names, ConditionsField)
	}
	return names
}

// InDefault lists the fields that were added to the default of status.
func (m Mark) InDefault() []string {
	switch {
	case m.Placeholder:
		return append(slices.Clip(m.Lists), GenerationField)
	case m.Waiting:
		return append(slices.Clip(m.Lists), ConditionsField)
	}
	return m.Lists
}
