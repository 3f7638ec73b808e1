package retrofit

import (
	"slices"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/summary"
	"github.com/statute-dev/statute/internal/text"
)

// MayNotRepair is in the message of LeftAlone. `statute retrofit` looks for it.
const MayNotRepair = "the server may not repair its objects"

// LeftAlone is the finding for a CRD that would get the retrofit if the server had the rights.
func (s Setup) LeftAlone(cause error) check.Finding {
	return check.New("schema/retrofit-partial", "status",
		"the retrofit is partial: nothing is added, because %s (%v); run `statute retrofit %s`", MayNotRepair, cause, text.Shell(s.Name()))
}

// CheckPlans says why the retrofit leaves a served version alone, or gives it only a part.
func (s Setup) CheckPlans() (findings []check.Finding) {
	if !s.IsOn() {
		return nil
	}
	for i, plan := range s.Plans() {
		if v := s.Schemas[i]; v.Served && plan.LeftOut != "" {
			findings = append(findings, check.New("schema/retrofit-partial", "status",
				"the retrofit is partial: %s; `statute readiness` says which readers can trust this CRD", plan.LeftOut).InVersion(v.Name))
		}
	}
	return findings
}

// CheckApplied finds each served version that should have the retrofit. The edit is made when a CRD is written, so a stored one can lack it.
func (s Setup) CheckApplied() (findings []check.Finding) {
	if !s.IsOn() {
		return nil
	}
	for i, plan := range s.Plans() {
		if v := s.Schemas[i]; v.Served && plan.Additions.Any() && !plan.Additions.Equal(v.Retrofit.Added) {
			findings = append(findings, check.New("retrofit/missing", "status",
				"the retrofit is on, but Statute has not edited the CRD, so readers are still misled; run `statute retrofit` on it").InVersion(v.Name))
		}
	}
	return findings
}

// CheckUndone warns when a write of a CRD loses the retrofit. The API server prunes a field that was added, and keeps the 0 in the author's own.
func CheckUndone(stored, written summary.CRD) []check.Finding {
	hadZero := slices.ContainsFunc(stored.Schemas, func(v summary.Version) bool { return v.Retrofit.Added.Zero })
	keepsZero := slices.ContainsFunc(written.Schemas, func(v summary.Version) bool { return v.Storage && v.DeclaresObserved() && !v.ObservedDefaultsTo(0) })
	if !hadZero || !keepsZero || written.Labels[Label] == Undoing {
		return nil
	}
	return []check.Finding{check.New("retrofit/undone", "spec.versions",
		"the retrofit is taken out, but stored objects may keep its observedGeneration of 0, on which readers wait until that is repaired; "+
			"run `statute retrofit --undo` on this CRD")}
}
