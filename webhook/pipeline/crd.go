package pipeline

import (
	"fmt"
	"slices"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/internal/summary"
	"github.com/statute-dev/statute/internal/text"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/retrofit"
)

func isCRD(r check.Request) bool { return r.Resource == summary.Resource() && r.Subresource == "" }

// checkCRD tells whoever enrols or changes a CRD what will not work on it, and logs a mode that is turned down.
func (s *Snapshot) checkCRD(r check.Request) []check.Finding {
	if !isCRD(r) {
		return nil
	}
	written, err := s.Config.DescribeObject(r.Object)
	if err != nil {
		return nil
	}
	// An exception names the resource that the CRD defines.
	r.Resource = written.GroupResource().WithVersion("")
	findings := findingsOn(written, r)
	stored, err := s.Config.DescribeObject(r.Old)
	if r.Old == nil || err != nil {
		return findings
	}
	known := findingsOn(stored, r)
	findings = slices.DeleteFunc(findings, func(f check.Finding) bool { return slices.Contains(known, f) })
	changes := slices.Concat(retrofit.CheckUndone(stored.CRD, written.CRD), policies.CheckLowered(stored, written))
	return append(findings, policies.Decide(stored.Policy, s.Config.MaxMode, r, changes)...)
}

func findingsOn(crd config.Resource, r check.Request) []check.Finding {
	findings := policies.Decide(crd.Policy, crd.Config.MaxMode, r, policies.CheckModeLabel(crd))
	if crd.IsEnrolled() {
		mode := crd.ModeUnder(crd.Policy.Rules.ObservedGeneration.Limit())
		findings = append(findings, policies.Decide(crd.Policy, mode, r, policies.CheckSchemas(crd))...)
	}
	setup := crd.Retrofit()
	findings = append(findings, policies.Decide(crd.Policy, setup.Mode().AtMost(crd.Config.MaxMode), r, setup.CheckPlans())...)

	for i, f := range findings {
		if f.Version != "" {
			f.Path = fmt.Sprintf("spec.versions[%d]", slices.IndexFunc(crd.Schemas, func(v summary.Version) bool { return v.Name == f.Version }))
			f.Message = "in " + text.Plain(f.Version) + ", " + f.Message
			f.PublicMessage = f.Message
			findings[i] = f
		}
	}
	return findings
}

// editCRD puts the retrofit into a CRD, or takes it out. In Audit it does neither.
func (s *Snapshot) editCRD(r check.Request) (d policies.Decision) {
	written, err := s.Config.DescribeObject(r.Object)
	if err != nil {
		return d
	}
	setup := written.Retrofit()
	assignments := setup.TakeOut(r.Object)
	if setup.IsOn() {
		assignments = setup.PutIn(r.Object)
	}
	if assignments == nil {
		return d
	}
	if setup.IsOn() && setup.Mode() != check.Audit && !written.IsRetrofitted() {
		stored, _ := s.Config.DescribeObject(r.Old)
		// The command's dry run asks about the rights for a CRD that is retrofitted too.
		if !stored.IsRetrofitted() || r.FieldManager == status.CommandManager {
			d.Findings = s.checkRights(written, r)
		}
		if d.Findings != nil && !stored.IsRetrofitted() {
			return d
		}
	}
	if isSameWrite(jsonmap.With(r.Object, assignments), r.Old) {
		assignments = append(assignments, jsonmap.KeepManagedFields(r.Object, r.Old)...)
	}
	d.Edits = policies.NewEdits(written.Policy.Name, retrofit.Name, setup.Mode(), assignments)
	return d
}

// checkRights warns whatever the mode and the exceptions are, since the writer has asked for what does not happen.
func (s *Snapshot) checkRights(crd config.Resource, r check.Request) []check.Finding {
	if s.CheckRights == nil {
		return nil
	}
	cause := s.CheckRights(crd.GroupResource())
	if cause == nil {
		return nil
	}
	findings := policies.Decide(crd.Policy, check.Warn, r, []check.Finding{crd.Retrofit().LeftAlone(cause)})
	findings[0].Action = check.ActionWarn
	return findings
}

func isSameWrite(object, stored map[string]any) bool {
	for _, path := range []fieldpath.Path{{"spec"}, {"metadata", "labels"}, {"metadata", "annotations"}, {"metadata", "finalizers"}, {"metadata", "ownerReferences"}} {
		if !jsonmap.Equal(path.Get(object), path.Get(stored)) {
			return false
		}
	}
	return true
}
