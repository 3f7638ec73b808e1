// Package text puts other people's text into messages safely.
package text

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxShown is how many characters of an object's text may reach a message.
const maxShown = 128

// Show renders a value for a message: on one line, quoted and cut. Maps and
// lists are not spelled out.
func Show(value any) string {
	switch v := value.(type) {
	case string:
		return strconv.Quote(Cut(v))
	case map[string]any:
		return "an object"
	case []any:
		return "a list"
	}
	text, _ := json.Marshal(value)
	return string(text)
}

// Cut shortens text to what a message may hold.
func Cut(text string) string {
	count := 0
	for i := range text {
		count++
		if count == maxShown && len(text) > i+1 {
			return text[:i] + "…"
		}
	}
	return text
}

// Plain renders a name without quotes, unless it has characters that need them.
func Plain(text string) string {
	if shellSafe.MatchString(text) {
		return Cut(text)
	}
	return Show(text)
}

var (
	shellSafe = regexp.MustCompile(`^[A-Za-z0-9_./:-]+$`)
	// With force: true, Flux deletes an object whose refusal has this word.
	deletionWord = regexp.MustCompile(`(?i)(immu)(table)`)
)

// Shell quotes one word of a POSIX shell command.
func Shell(word string) string {
	if !shellSafe.MatchString(word) {
		word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	// Empty quotes split the word for Flux and not for the shell.
	return deletionWord.ReplaceAllString(word, "$1''$2")
}

// Defuse breaks up the word that makes Flux delete an object.
func Defuse(text string) string { return deletionWord.ReplaceAllString(text, "$1-$2") }

// DeletionWords lists the spellings of that word in a text.
func DeletionWords(text string) []string { return deletionWord.FindAllString(text, -1) }

// Nearest returns the candidate that is closest to name.
func Nearest(name string, candidates []string) string {
	best, least := "", 0
	name = Cut(name)
	for _, candidate := range candidates {
		if d := Distance(name, candidate); best == "" || d < least {
			best, least = candidate, d
		}
	}
	return best
}

// Distance is Levenshtein's, ignoring letter case.
func Distance(a, b string) int {
	return levenshtein.ComputeDistance(strings.ToLower(a), strings.ToLower(b))
}

// LowerASCII is CEL's lowerAscii.
func LowerASCII(text string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, text)
}
