package pipeline_test

import (
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const lineWidth = 140

// layOut breaks CEL at its operators and then at its brackets, outermost first, so that a change touches few lines.
// It only adds and removes white space.
func layOut(source, indent string) string {
	if len(indent)+len(source) <= lineWidth {
		return indent + source + "\n"
	}
	for _, operators := range [][]string{{" ? ", " : "}, {" || "}, {" && "}, {" + "}, {","}} {
		if pieces := split(source, operators); len(pieces) > 1 {
			var out strings.Builder
			for _, piece := range pieces {
				out.WriteString(layOut(strings.TrimSpace(piece), indent))
			}
			return out.String()
		}
	}
	open, end := widestBrackets(source)
	if end == 0 {
		return indent + source + "\n"
	}
	// A loop's variable stays with the loop.
	open += len(regexp.MustCompile(`^\w+, `).FindString(source[open:]))
	return layOut(strings.TrimSpace(source[:open]), indent) + layOut(source[open:end], indent+"  ") + layOut(source[end:], indent)
}

// outermost yields the place of each byte that is outside of strings, and outside of brackets or one of the outermost.
func outermost(source string) iter.Seq[int] {
	return func(yield func(int) bool) {
		depth := 0
		for i := 0; i < len(source); i++ {
			before := depth
			switch source[i] {
			case '"':
				text, _ := strconv.QuotedPrefix(source[i:])
				i += len(text) - 1
				continue
			case '(', '[', '{':
				depth++
			case ')', ']', '}':
				depth = max(0, depth-1)
			}
			if min(before, depth) == 0 && !yield(i) {
				return
			}
		}
	}
}

// split puts an operator at the start of a piece, and a comma at its end.
func split(source string, operators []string) (pieces []string) {
	start := 0
	for i := range outermost(source) {
		if slices.ContainsFunc(operators, func(operator string) bool { return strings.HasPrefix(source[i:], operator) }) && i+1 < len(source) {
			pieces = append(pieces, source[start:i+1])
			start = i + 1
		}
	}
	return append(pieces, source[start:])
}

func widestBrackets(source string) (open, end int) {
	opened := 0
	for i := range outermost(source) {
		switch {
		case strings.ContainsAny(source[i:i+1], "([{"):
			opened = i + 1
		case strings.ContainsAny(source[i:i+1], ")]}") && opened > 0 && i-opened > end-open:
			open, end = opened, i
		}
	}
	return open, end
}
