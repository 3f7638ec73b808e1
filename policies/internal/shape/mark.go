package shape

import "regexp"

// MarkPrefix starts the mark, which ends the title of status. An annotation
// would outlive a replaced schema, and tools strip descriptions.
const MarkPrefix = "[statute.dev/retrofit:"

// Mark lists what the retrofit added to one version.
type Mark struct {
	Slot, Placeholder bool
	// Default is true if status had no default before the placeholder.
	Default bool
}

// Any reports whether anything was added.
func (m Mark) Any() bool { return m.Slot || m.Placeholder }

// On returns a title with the mark.
func (m Mark) On(title string) string {
	if !m.Any() {
		return title
	}
	word := func(text string, wanted bool) string {
		if wanted {
			return " " + text
		}
		return ""
	}
	return title + MarkPrefix + word("slot", m.Slot) + word("placeholder", m.Placeholder) + word("default", m.Default) + "]"
}

var markPattern = regexp.MustCompile(`(?s)^(.*)` + regexp.QuoteMeta(MarkPrefix) + `( slot)?( placeholder)?( default)?\]$`)

// CutMark splits a title into the author's and the mark.
func CutMark(title string) (string, Mark) {
	parts := markPattern.FindStringSubmatch(title)
	if parts == nil {
		return title, Mark{}
	}
	return parts[1], Mark{Slot: parts[2] != "", Placeholder: parts[3] != "", Default: parts[4] != ""}
}
