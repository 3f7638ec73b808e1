package decisionlog

import (
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/policies"
)

// These keep a line under 16 KiB, above which container runtimes split it. All but the last two are in characters.
const (
	maxWord       = 64
	maxManager    = 128
	maxName       = 256
	maxMessage    = 768
	maxListBytes  = 7 << 10
	maxNamesBytes = 3 << 10
)

func cut(text string, most int) string {
	if len(text) <= most || utf8.RuneCountInString(text) <= most {
		return text
	}
	return fmt.Sprintf("%.*s…", most-1, text)
}

// fittingFindings gives up repeats first, so that each check and action is in the line if it can be.
func fittingFindings(all []check.Finding) (fitting []check.Finding, omitted int) {
	var firsts, repeats []check.Finding
	for _, f := range all {
		f.Policy, f.Exception = cut(f.Policy, maxName), cut(f.Exception, maxName)
		f.Path, f.Message = cut(f.Path, maxName), cut(f.Message, maxMessage)
		if slices.ContainsFunc(firsts, func(known check.Finding) bool { return known.Check == f.Check && known.Action == f.Action }) {
			repeats = append(repeats, f)
		} else {
			firsts = append(firsts, f)
		}
	}
	return fit(append(firsts, repeats...), func(f check.Finding) string { return f.Policy + f.Check + f.Path + f.Message + f.Exception })
}

func fittingEdits(all []policies.Edit) (fitting []policies.Edit, omitted int) {
	edits := slices.Clone(all)
	for i, e := range edits {
		edits[i].Policy, edits[i].Path = cut(e.Policy, maxName), cut(e.Path, maxName)
	}
	return fit(edits, func(e policies.Edit) string { return e.Policy + e.Rule + e.Path })
}

// fittingNames ends a list that it has cut with "…".
func fittingNames(all []string) []string {
	fitting, size := []string{}, 0
	for _, name := range all {
		name = cut(name, maxMessage)
		size += len(strconv.QuoteToASCII(name)) + 1
		if size > maxNamesBytes {
			return append(fitting, "…")
		}
		fitting = append(fitting, name)
	}
	return fitting
}

func fit[T any](items []T, textOf func(T) string) (fitting []T, omitted int) {
	const keysBytes, escapeBytes = 120, 6
	size := 0
	for i, item := range items {
		size += keysBytes
		for _, r := range textOf(item) {
			if r < ' ' || r > '~' || r == '"' || r == '\\' {
				size += escapeBytes
			} else {
				size++
			}
		}
		if size > maxListBytes && i > 0 {
			return items[:i], len(items) - i
		}
	}
	return list(items), 0
}
