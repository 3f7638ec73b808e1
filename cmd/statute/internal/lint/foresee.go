package lint

import (
	"github.com/statute-dev/statute/cmd/statute/internal/checks"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
)

// foreseeDenial evaluates the write with which a controller that is known to set no observedGeneration says that it is done.
func foreseeDenial(r config.Resource) (findings []check.Finding) {
	if !r.Health("").Habits.GivesNoGeneration {
		return nil
	}
	before := map[string]any{"metadata": map[string]any{"generation": int64(1)}}
	after := map[string]any{"metadata": before["metadata"], "status": map[string]any{"conditions": []any{map[string]any{"type": "Ready", "status": "True"}}}}
	for _, version := range r.Versions() {
		for _, f := range checks.Admission(r, checks.StatusWrite(r, version, before, after)) {
			if f.Check == "observed-generation/missing" && f.Blocks() {
				f.Path = "status"
				f.Message = "its controller sets no observedGeneration, so Enforce would deny each status that says ready; " +
					"add an exception for this check, or set observedGeneration.mode to Warn"
				findings = append(findings, f.InVersion(version))
			}
		}
	}
	return findings
}
