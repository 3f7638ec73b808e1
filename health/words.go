package health

import (
	"strconv"
	"strings"

	"github.com/statute-dev/statute/internal/glob"
)

// Word is a glob that ignores letter case. One that starts with "!" excludes.
type Word struct {
	source   string
	excludes bool
	lower    glob.Pattern
}

func newWord(source string) Word {
	pattern, excludes := strings.CutPrefix(source, "!")
	return Word{source, excludes, glob.New(strings.ToLower(pattern))[0]}
}

// Format gives the pattern and its meaning.
func (Word) Format() (pattern, want string) {
	return `^([^!]|![\s\S])[\s\S]*$`, "a word or a glob, with ! in front to exclude it"
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (w *Word) UnmarshalText(source []byte) error {
	*w = newWord(string(source))
	// Helm rewrites a bare True, and a config must hash the same after that.
	if lower := strings.ToLower(w.source); lower == "true" || lower == "false" {
		w.source = lower
	}
	return nil
}

// MarshalText implements encoding.TextMarshaler.
func (w Word) MarshalText() ([]byte, error) { return []byte(w.source), nil }

// Words match what some of them includes and none excludes. If all exclude, they include the rest.
type Words []Word

// Globs returns the patterns as they were written.
func (words Words) Globs() (includes, excludes []string) {
	for _, w := range words {
		if w.excludes {
			excludes = append(excludes, w.source[1:])
		} else {
			includes = append(includes, w.source)
		}
	}
	return includes, excludes
}

// Match ignores letter case.
func (words Words) Match(text string) bool { return words.match(strings.ToLower(text)) }

// match takes a text in lower case. An empty one matches nothing.
func (words Words) match(lower string) bool {
	included, includes := false, false
	for i := range words {
		switch w := &words[i]; {
		case w.excludes && w.lower.Match(lower):
			return false
		case !w.excludes:
			includes = true
			included = included || w.lower.Match(lower)
		}
	}
	return lower != "" && (included || !includes)
}

// textOf is empty for what is no string, number or boolean.
func textOf(value any) string {
	switch typed := value.(type) {
	case string:
		return typed
	case bool:
		return strconv.FormatBool(typed)
	case int64:
		return strconv.FormatInt(typed, 10)
	case float64:
		return strconv.FormatFloat(typed, 'f', -1, 64)
	}
	return ""
}

// numberOf is false for what is no number.
func numberOf(value any) (float64, bool) {
	if whole, isWhole := value.(int64); isWhole {
		return float64(whole), true
	}
	number, isNumber := value.(float64)
	return number, isNumber
}
