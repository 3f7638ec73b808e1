package policies

import (
	"fmt"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/statute-dev/statute/policies/internal/expr"
	"github.com/statute-dev/statute/policies/internal/rule"
)

func crdTarget() target {
	return target{resource: apiextensionsv1.SchemeGroupVersion.WithResource("customresourcedefinitions")}
}

// checkCRD tells whoever enrols or changes a CRD that a rule will not work on it.
func (s *Snapshot) checkCRD(c Change) []Finding {
	if (target{c.Resource, c.Subresource}) != crdTarget() {
		return nil
	}
	findings := s.crdFindings(c, c.Object)
	if findings == nil {
		return nil
	}
	known := s.crdFindings(c, c.Old)
	return slices.DeleteFunc(findings, func(f Finding) bool { return slices.Contains(known, f) })
}

func (s *Snapshot) crdFindings(c Change, object map[string]any) []Finding {
	var definition apiextensionsv1.CustomResourceDefinition
	if object == nil || runtime.DefaultUnstructuredConverter.FromUnstructured(object, &definition) != nil {
		return nil
	}
	crd := s.config.Describe(&definition)
	g := s.config.govern(crd)
	var findings []Finding
	if g.badLabel != "" {
		b := binding{policy: s.config.defaults, mode: Warn.AtMost(s.config.file.MaxMode)}
		findings = append(findings, b.decide(c, badLabelFinding(g)))
	}
	if g.policy == nil {
		return findings
	}
	for _, f := range g.policy.checkSchema(crd) {
		if f.Disables {
			f.Path, f.Message = fmt.Sprintf("spec.versions[%d]", f.index), "in "+rule.Plain(f.version)+", "+f.Message
			findings = append(findings, binding{policy: g.policy, mode: s.config.modeOf(g.mode, f.options)}.decide(c, f.Finding))
		}
	}
	return findings
}

func badLabelFinding(g governance) rule.Finding {
	return rule.Finding{Check: "schema/unknown-mode", Path: "metadata.labels[" + ModeLabel + "]", Message: g.badLabel, Advisory: true}
}

// crdFilter matches the writes that change the spec or labels of a CRD that may be enrolled.
func (s *Snapshot) crdFilter() expr.Expr {
	enrolled := []expr.Expr{expr.Object().Meta("labels", ModeLabel).Present}
	for _, p := range s.config.policies {
		enrolled = append(enrolled, p.mayMatchFilter())
	}
	differs := func(key string) expr.Expr {
		return expr.F("%s!=%s", expr.Object().Meta(key).Value(), expr.Old().Meta(key).Value())
	}
	return expr.And(expr.Or(enrolled...), expr.Or(expr.Not(expr.Old().Present), differs("generation"), differs("labels")))
}
