package governance

import (
	"strings"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/text"
)

// UnknownMode warns of a statute.dev/mode label that is not audit, warn or enforce.
func UnknownMode() check.Check {
	return check.Check{
		Name:     "schema/unknown-mode",
		Summary:  "The mode label is misspelled, and so ignored.",
		Severity: check.Warning,
		MadeBy:   check.Webhook | check.Lint | check.Scan,
		Message:  "the label " + ModeLabel + "={value} is ignored",
		Remedy:   "the nearest valid value is {nearest}",
		Finds: check.In(func(m Matching) []check.Fault {
			value, labelled := m.Labels[ModeLabel]
			if _, valid := LabelledMode(m.Labels); valid || !labelled {
				return nil
			}
			nearest := strings.ToLower(text.Nearest(value, check.Audit.Values()))
			return []check.Fault{{Path: modeLabelPath, Details: check.Details{"value": text.Show(value), "nearest": text.Show(nearest)}}}
		}),
	}
}
