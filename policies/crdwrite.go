package policies

import (
	"fmt"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/internal/summary"
	"github.com/statute-dev/statute/internal/text"
	"github.com/statute-dev/statute/policies/filters"
	"github.com/statute-dev/statute/policies/rules/governance"
	"github.com/statute-dev/statute/policies/rules/retrofitting"
	"github.com/statute-dev/statute/retrofit"
)

func crdTarget() target {
	return target{resource: apiextensionsv1.SchemeGroupVersion.WithResource("customresourcedefinitions")}
}

func isCRDWrite(c check.Request) bool { return target{c.Resource, c.Subresource} == crdTarget() }

// governObject is false for what is no CRD, as the stored object of a creation.
func (c *Config) governObject(object map[string]any) (governed, bool) {
	var definition apiextensionsv1.CustomResourceDefinition
	if object == nil || runtime.DefaultUnstructuredConverter.FromUnstructured(object, &definition) != nil {
		return governed{}, false
	}
	return c.govern(c.Describe(&definition)), true
}

// checkCRD tells whoever enrols or changes a CRD what will not work on it, and logs a mode that is turned down.
func (s *Snapshot) checkCRD(c check.Request) []check.Finding {
	written, ok := s.Config.governObject(c.Object)
	if !ok {
		return nil
	}
	// An exception names the resource that the CRD defines.
	c.Resource = written.GroupResource().WithVersion("")
	findings := written.admissionFindings(c)
	stored, isUpdate := s.Config.governObject(c.Old)
	if !isUpdate {
		return findings
	}
	known := stored.admissionFindings(c)
	findings = slices.DeleteFunc(findings, func(f check.Finding) bool { return slices.Contains(known, f) })
	general := binding{policy: stored.policy, mode: check.Warn.AtMost(s.Config.file.MaxMode)}
	for _, facts := range []check.Facts{
		retrofitting.Rewrite{Stored: stored.versions, Written: written.versions, Undoing: written.labels[retrofitting.Label] == retrofitting.Undoing},
		governance.Remoding{Stored: stored.mode, Written: written.mode, Relabelled: stored.labels[governance.ModeLabel] != written.labels[governance.ModeLabel]},
	} {
		for _, f := range check.Run(s.Config.checks, check.Webhook, facts) {
			findings = append(findings, general.decide(c, f))
		}
	}
	return findings
}

func (g governed) admissionFindings(c check.Request) []check.Finding {
	var findings []check.Finding
	for _, f := range g.checkSchema(check.Webhook, g.activeRules()) {
		decided := f.binding.decide(c, f.Finding)
		if f.Version != "" {
			decided.Path = fmt.Sprintf("spec.versions[%d]", f.index)
			decided.Message = "in " + text.Plain(f.Version) + ", " + decided.Message
			decided.PublicMessage = decided.Message
		}
		findings = append(findings, decided)
	}
	return findings
}

// editCRD puts the retrofit into a CRD, or takes it out. In Audit it does neither.
func (s *Snapshot) editCRD(c check.Request) Decision {
	g, ok := s.Config.governObject(c.Object)
	if !ok {
		return Decision{}
	}
	options, mode := g.retrofit()
	var plans []summary.Plan
	if options != nil {
		plans = g.plans()
	}
	assignments := retrofit.SchemaEdits(c.Object, g.versions, plans)
	var d Decision
	if assignments != nil && options != nil && mode != check.Audit && !g.Marked() {
		stored, _ := s.Config.governObject(c.Old)
		// The command's dry run asks about the rights of a CRD that has the mark too.
		if !stored.Marked() || c.FieldManager == status.CommandManager {
			d.Findings = g.checkRights(c, options)
		}
		if d.Findings != nil && !stored.Marked() {
			return d
		}
	}
	if assignments != nil && isSameWrite(withEdits(c.Object, assignments), c.Old) {
		assignments = append(assignments, check.KeepManagedFields(c)...)
	}
	for _, a := range assignments {
		d.Edits = append(d.Edits, Edit{Policy: g.policy.name, Rule: retrofitting.Name, Path: a.At.String(), Applied: mode != check.Audit, assignment: a})
	}
	return d
}

// checkRights warns whatever the mode and the exceptions are, since the writer has asked for what does not happen.
func (g governed) checkRights(c check.Request, options check.Options) []check.Finding {
	if c.RepairRights == nil {
		return nil
	}
	cause := c.RepairRights(g.GroupResource())
	if cause == nil {
		return nil
	}
	var findings []check.Finding
	for _, f := range check.Run(g.config.checks, check.Webhook, retrofitting.LeftAlone(g.GroupResource().String(), cause)) {
		decided := g.binding(options, check.Warn).decide(c, f)
		decided.Action = check.ActionWarn
		findings = append(findings, decided)
	}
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

// crdRoute sends the writes that change the spec or labels of a CRD that may be
// enrolled, and every write of one that may need the retrofit put in or taken out.
func (s *Snapshot) crdRoute(compiler *filters.Compiler) Route {
	labelled := func(key string) cel.Expr { return cel.F("%s in labels || %[1]s in storedLabels", cel.Quote(key)) }
	retrofits := slices.DeleteFunc(slices.Clone(s.Config.policies), func(p *policy) bool { return !p.has(p.rules.Retrofit) })
	retrofitted := cel.Or(labelled(retrofitting.Label), mayMatchCEL(retrofits), isMarkedCEL())
	if s.Config.defaults.has(s.Config.defaults.rules.Retrofit) {
		retrofitted = cel.Or(retrofitted, labelled(governance.ModeLabel))
	}
	const changes = "oldObject == null || object.metadata.generation != oldObject.metadata.generation || labels != storedLabels"
	return Route{
		Resource: crdTarget().resource,
		Create:   true,
		Observe:  compiler.Plain(cel.And(cel.Or(labelled(governance.ModeLabel), labelled(retrofitting.Label), mayMatchCEL(s.Config.policies)), changes)),
		Edit:     compiler.Plain(retrofitted),
	}
}

// isMarkedCEL is true for a CRD being written that has the mark in some version.
func isMarkedCEL() cel.Expr {
	title := cel.Field("version", "schema", "openAPIV3Schema", "properties", "status", "title")
	return cel.F("asList(object.spec.versions).exists(version, [%s].exists(title, type(title) == string && title.contains(%s)))",
		title, cel.Quote(summary.MarkPrefix))
}
