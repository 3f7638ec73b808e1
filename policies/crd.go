package policies

import (
	"cmp"
	"strings"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/text"
)

const modeLabelPath = "metadata.labels[" + config.ModeLabel + "]"

// CheckMatching finds what keeps a CRD from getting the mode, or the policy, that someone meant it to.
func CheckMatching(r config.Resource) []check.Finding {
	findings := CheckModeLabel(r)
	for _, later := range r.Shadowed {
		findings = append(findings, check.New("policy/shadowed", "metadata.name",
			"the policy %s matches too, but %s comes first by name and governs it alone; to treat some namespaces differently, give that one exceptions",
			text.Show(later), text.Show(r.Policy.Name)))
	}
	return findings
}

// CheckModeLabel warns of a label that is not audit, warn or enforce.
func CheckModeLabel(r config.Resource) []check.Finding {
	value, isLabelled := r.Labels[config.ModeLabel]
	if !isLabelled || config.LabelledMode(r.Labels) != "" {
		return nil
	}
	nearest := strings.ToLower(text.Nearest(value, check.Audit.Values()))
	return []check.Finding{check.New("schema/unknown-mode", modeLabelPath,
		"the label %s=%s is ignored; the nearest valid value is %s", config.ModeLabel, text.Show(value), text.Show(nearest))}
}

// CheckSchemas finds the served versions on which observed-generation cannot work.
func CheckSchemas(r config.Resource) (findings []check.Finding) {
	for _, v := range r.Schemas {
		if v.Served {
			findings = append(findings, r.Policy.Rules.ObservedGeneration.CheckSchema(v)...)
		}
	}
	return findings
}

// CheckLowered notes a write of a CRD that lowers its mode or ends its enrolment, so that the log shows who did it.
func CheckLowered(stored, written config.Resource) []check.Finding {
	if stored.Mode.AtMost(written.Mode) == stored.Mode {
		return nil
	}
	path := ""
	if stored.Labels[config.ModeLabel] != written.Labels[config.ModeLabel] {
		path = modeLabelPath
	}
	return []check.Finding{check.New("policy/lowered", path,
		"the mode goes from %s to %s; take the change back when its cause is gone", stored.Mode, cmp.Or(written.Mode, "none"))}
}
