package conform

import (
	"slices"

	"github.com/statute-dev/statute/cmd/statute/internal/checks"
	"github.com/statute-dev/statute/cmd/statute/internal/kind"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/policies/rules"
	"github.com/statute-dev/statute/policies/rules/conduct"
)

// grade evaluates each status write of a trial, once for each check and path, and then the whole.
func grade(k *kind.Kind, t conduct.Trial) (findings []check.Finding) {
	if len(t.Steps) == 0 {
		return nil
	}
	var request check.Request
	for n, step := range t.Steps {
		request = checks.StatusWrite(k.CRD, k.Resource.Version, t.Steps[max(n-1, 0)].Object, step.Object)
		for _, f := range (policies.Inspector{Resource: k.CRD}).Judge(check.Conform, request) {
			if !slices.ContainsFunc(findings, func(known check.Finding) bool { return known.Check == f.Check && known.Path == f.Path }) {
				findings = append(findings, f)
			}
		}
	}
	return append(findings, k.CRD.Excuse(request.Namespace, request.Name, check.Run(rules.Checks(), check.Conform, conduct.Read(t, k.Health))...)...)
}
