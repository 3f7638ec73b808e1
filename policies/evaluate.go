package policies

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/statute-dev/statute/policies/internal/rule"
)

// maxRepeats is how often one check is reported for one write. An object can
// have thousands of conditions.
const maxRepeats = 20

// Evaluate judges one write. A resource that the snapshot does not know is
// allowed. The change is not modified.
func (s *Snapshot) Evaluate(phase Phase, c Change) Decision {
	if c.Object == nil || c.Subresource != "" && c.Old == nil || slices.Contains(s.excluded, c.Namespace) {
		return Decision{}
	}
	if phase == Mutating {
		return Decision{Edits: s.edit(c)}
	}
	return Decision{Findings: append(s.check(c), s.checkCRD(c)...)}
}

// Governs reports whether any rule looks at the change's resource.
func (s *Snapshot) Governs(c Change) bool {
	return s.bindingsFor(c) != nil || (target{c.Resource, c.Subresource}) == crdTarget()
}

func (s *Snapshot) bindingsFor(c Change) []binding {
	if bound, ok := s.bindings[target{c.Resource, c.Subresource}]; ok {
		return bound
	}
	return s.bindings[target{c.Resource.GroupResource().WithVersion(anyVersion), c.Subresource}]
}

func terminating(object map[string]any) bool {
	return rule.Text(object, "metadata", "deletionTimestamp") != ""
}

func (s *Snapshot) check(c Change) []Finding {
	var findings []Finding
	for _, b := range s.bindingsFor(c) {
		if !b.policy.covers(c.Namespace) {
			continue
		}
		repeats := map[string]int{}
		for _, f := range b.rule.Check(c) {
			if repeats[f.Check]++; repeats[f.Check] <= maxRepeats {
				findings = append(findings, b.decide(c, f))
			}
		}
	}
	return findings
}

func (b binding) decide(c Change, f rule.Finding) Finding {
	decided := Finding{
		Policy: b.policy.name, Check: f.Check, Path: f.Path, Message: f.Message, Action: ActionDeny,
		Advisory: f.Advisory || terminating(c.Old), Exempt: b.policy.exempt.Match(c.User, c.Groups),
	}
	switch {
	case decided.Exempt || b.mode == Audit:
		decided.Action = ActionLog
	case decided.Advisory || b.mode == Warn:
		decided.Action = ActionWarn
	}
	return decided
}

func (s *Snapshot) edit(c Change) []Edit {
	var edits []Edit
	var pending []rule.Edit
	for _, b := range s.bindingsFor(c) {
		if b.child || !b.policy.covers(c.Namespace) {
			continue
		}
		c.Object, pending = withEdits(c.Object, pending), nil
		exempt := b.policy.exempt.Match(c.User, c.Groups)
		applied := !exempt && b.mode != Audit
		for _, e := range b.rule.Edit(c) {
			edits = append(edits, Edit{Policy: b.policy.name, Rule: b.name, Path: e.At.String(), Applied: applied, exempt: exempt, edit: e})
			if applied {
				pending = append(pending, e)
			}
		}
	}
	return edits
}

// withEdits copies only the top-level fields that it changes, since spec may be large.
func withEdits(object map[string]any, edits []rule.Edit) map[string]any {
	if edits == nil {
		return object
	}
	object = maps.Clone(object)
	copied := map[string]bool{}
	for _, e := range edits {
		if key := e.At[:1].String(); !copied[key] {
			object[key], copied[key] = runtime.DeepCopyJSONValue(object[key]), true
		}
		e.At.Set(object, e.Value)
	}
	return object
}
