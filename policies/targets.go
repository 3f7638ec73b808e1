package policies

import (
	"slices"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/format"
	"github.com/statute-dev/statute/policies/filters"
)

// Targets lists all that must be sent to Statute, with the rules at work on each.
func (s *Snapshot) Targets() (targets []filters.Target) {
	for at, bindings := range s.bindings {
		route := filters.Route{Resource: at.resource, Subresource: at.subresource, BuiltIn: s.builtIn[at.resource.GroupResource()]}
		if slices.ContainsFunc(bindings, func(b binding) bool { return !isSelectedByLabel(b) }) || s.watched[at] != nil {
			route.Create = at.subresource == "" && (!bindings[0].child || s.watched[at] != nil)
			targets = append(targets, filters.Target{Route: route, Rows: append(s.watchRows(at), rowsOf(bindings)...)})
			continue
		}
		for _, f := range byLabels(bindings) {
			for i, label := range f.labels {
				route.Label, route.Without = label, f.labels[:i:i]
				targets = append(targets, filters.Target{Route: route, Rows: rowsOf(f.bindings)})
			}
		}
	}
	for at := range s.watched {
		if s.bindings[at] == nil {
			route := filters.Route{Resource: at.resource, Subresource: at.subresource, Create: at.subresource == ""}
			targets = append(targets, filters.Target{Route: route, Rows: s.watchRows(at)})
		}
	}
	return targets
}

func (s *Snapshot) watchRows(at endpoint) []filters.Row {
	if s.watched[at] == nil {
		return nil
	}
	return []filters.Row{{Policy: s.watched[at], Rules: []filters.Rule{{Name: filters.Watch, Mode: check.Audit}}}}
}

// rowsOf has one row for each policy. A policy's bindings follow each other.
func rowsOf(bindings []binding) (rows []filters.Row) {
	for i, b := range bindings {
		if i == 0 || bindings[i-1].policy != b.policy {
			rows = append(rows, filters.Row{Policy: b.policy})
		}
		last := &rows[len(rows)-1]
		last.Rules = append(last.Rules, filters.Rule{Name: b.rule, Mode: b.mode, Capped: b.capped, Options: b.Options})
	}
	return rows
}

// family is the policies that guard one kind by overlapping labels.
type family struct {
	labels   []string
	bindings []binding
}

// byLabels keeps unrelated policies apart, so that an object pays only for the policy whose label it has.
func byLabels(bindings []binding) []family {
	var families []family
	for _, b := range bindings {
		next := family{labels: format.Strings(b.policy.Rules.ChildIdentity.Labels), bindings: []binding{b}}
		families = slices.DeleteFunc(families, func(f family) bool {
			overlaps := slices.ContainsFunc(f.labels, func(label string) bool { return slices.Contains(next.labels, label) })
			if overlaps {
				next = family{slices.Concat(f.labels, next.labels), slices.Concat(f.bindings, next.bindings)}
			}
			return overlaps
		})
		slices.Sort(next.labels)
		next.labels = slices.Compact(next.labels)
		families = append(families, next)
	}
	return families
}

// isSelectedByLabel reports whether an objectSelector can pick out the objects that a binding guards.
func isSelectedByLabel(b binding) bool {
	return b.child && len(b.policy.Rules.ChildIdentity.Annotations) == 0
}
