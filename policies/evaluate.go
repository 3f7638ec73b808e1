package policies

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/statute-dev/statute/internal/check"
)

// Evaluate judges one write. A resource that the snapshot does not know is
// allowed. The change is not modified.
func (s *Snapshot) Evaluate(phase Phase, c check.Request) Decision {
	switch {
	case c.Object == nil || c.Subresource != "" && c.Old == nil:
		return Decision{}
	case phase == Mutating && isCRDWrite(c):
		return s.editCRD(c)
	case phase == Mutating:
		return Decision{Edits: s.edit(c, func(b binding) bool { return b.stamps() || !b.child && s.judges(b, c) })}
	case isCRDWrite(c):
		return Decision{Findings: append(s.check(c), s.checkCRD(c)...)}
	}
	return Decision{Findings: s.check(c)}
}

// Stamp makes the retrofit's stamp alone. It is for the writes that a Route's
// Stamp filter sends, which may be in namespaces that the config does not select.
func (s *Snapshot) Stamp(c check.Request) Decision {
	if c.Object == nil || c.Old == nil {
		return Decision{}
	}
	return Decision{Edits: s.edit(c, binding.stamps)}
}

// Governs reports whether any rule looks at the change's resource.
func (s *Snapshot) Governs(c check.Request) bool { return s.bindingsFor(c) != nil || isCRDWrite(c) }

func (s *Snapshot) bindingsFor(c check.Request) []binding {
	if bound, ok := s.bindings[target{c.Resource, c.Subresource}]; ok {
		return bound
	}
	return s.bindings[target{c.Resource.GroupResource().WithVersion(anyVersion), c.Subresource}]
}

func (s *Snapshot) judges(b binding, c check.Request) bool {
	return b.policy.covers(c.Namespace) && !slices.Contains(s.outOfReach(s.builtIn[c.Resource.GroupResource()]), c.Namespace)
}

func (s *Snapshot) check(c check.Request) []check.Finding {
	var findings []check.Finding
	for _, b := range s.bindingsFor(c) {
		if b.stamps() || !s.judges(b, c) {
			continue
		}
		for _, f := range check.Run(s.Config.checks, check.Webhook, b.reader.Read(c)) {
			findings = append(findings, b.decide(c, f))
		}
	}
	return findings
}

func (s *Snapshot) edit(c check.Request, wanted func(binding) bool) []Edit {
	var edits []Edit
	var pending []check.Assignment
	for _, b := range s.bindingsFor(c) {
		for _, e := range s.Config.edits {
			if e.Rule != b.rule || !wanted(b) {
				continue
			}
			c.Object = withEdits(c.Object, pending)
			pending = nil
			exempt := !b.stamps() && b.policy.exempt.Match(c.User, c.Groups)
			applied := !exempt && b.mode != check.Audit
			for _, a := range e.Make(b.reader.Read(c)) {
				edits = append(edits, Edit{Policy: b.policy.name, Rule: b.rule, Path: a.At.String(), Applied: applied, exempt: exempt, assignment: a})
				if applied {
					pending = append(pending, a)
				}
			}
		}
	}
	return edits
}

// withEdits copies only the top-level fields that it changes, since spec may be large.
func withEdits(object map[string]any, assignments []check.Assignment) map[string]any {
	if assignments == nil {
		return object
	}
	object = maps.Clone(object)
	copied := map[string]bool{}
	for _, a := range assignments {
		if key := a.At[:1].String(); !copied[key] {
			copied[key] = true
			object[key] = runtime.DeepCopyJSONValue(object[key])
		}
		a.At.Set(object, a.Value)
	}
	return object
}
