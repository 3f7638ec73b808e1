package policies

import (
	"slices"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/policies/rules/conduct"
)

// Converged reports whether the controller has called the trial's latest generation ready, and still does.
func (i Inspector) Converged(version string, t conduct.Trial) bool {
	return conduct.Read(t, i.Reader(version)).Ready()
}

// Conduct judges each status write of a trial, once for each check and path, and then the whole.
func (i Inspector) Conduct(version string, t conduct.Trial) []check.Finding {
	if len(t.Steps) == 0 {
		return nil
	}
	first := t.Steps[0].Object
	c := i.change(version, jsonmap.Text(first, "metadata", "namespace"), jsonmap.Text(first, "metadata", "name"))
	c.Subresource = "status"
	var findings []check.Finding
	for n := 1; n < len(t.Steps); n++ {
		c.Old, c.Object = t.Steps[n-1].Object, t.Steps[n].Object
		for _, r := range i.judge(check.Conform, c, false) {
			if !slices.ContainsFunc(findings, func(known check.Finding) bool { return known.Check == r.Check && known.Path == r.Path }) {
				findings = append(findings, r)
			}
		}
	}
	return append(findings, i.run(check.Conform, c, conduct.Read(t, i.Reader(version)))...)
}
