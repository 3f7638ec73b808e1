package scan

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/internal/finding"
	"github.com/statute-dev/statute/internal/sequence"
	"github.com/statute-dev/statute/policies"
)

func (r *run) checkDependencies(row *Row, about finding.Finding, conventions policies.Conventions, nodes []policies.Node) {
	report := func(key types.NamespacedName, remark policies.Remark) {
		if about.Namespace, about.Name = key.Namespace, key.Name; r.selected(key.Namespace) && conventions.Covers(key.Namespace) {
			r.report(row, about.With(remark))
		}
	}
	// Without the rule, nobody has said that the list refers to this same resource.
	severity := policies.SeverityHint
	if slices.Contains(row.Rules, policies.DependsOnRule) {
		severity = policies.SeverityWarning
	}
	position := make(map[types.NamespacedName]int, len(nodes))
	for i, node := range nodes {
		position[node.Key] = i
	}
	needs := make(sequence.Needs, len(nodes))
	for i, node := range nodes {
		for _, key := range node.Needs {
			if at, exists := position[key]; exists {
				needs[i] = append(needs[i], at)
			} else if r.Namespace == "" || key.Namespace == r.Namespace {
				report(node.Key, policies.Remark{
					Check: "depends-on/missing", Severity: severity, Path: conventions.DependsOnPath,
					Message: fmt.Sprintf("%s names %.128q, which does not exist; create it, or remove that entry", conventions.DependsOnPath, finding.Name(key)),
				})
			}
		}
	}
	for _, cycle := range needs.Cycles() {
		report(nodes[cycle[0]].Key, finding.OfCycle(cycle, conventions.DependsOnPath, func(i int) string { return finding.Name(nodes[i].Key) }))
	}
}
