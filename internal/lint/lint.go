// Package lint judges CRDs and manifests before they reach a cluster.
package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/statute-dev/statute/internal/catalog"
	"github.com/statute-dev/statute/internal/finding"
	"github.com/statute-dev/statute/policies"
)

// Judge returns the findings in the order of the entries.
func Judge(config *policies.Config, entries []catalog.Entry) []finding.Finding {
	remarks := make([][]policies.Remark, len(entries))
	for i, e := range entries {
		if e.Defines != nil {
			remarks[i] = config.Inspector(*e.Defines).Schema()
		} else if e.Type != nil {
			remarks[i] = e.Type.Inspector.Manifest(e.GroupVersionKind().Version, e.Node.Key.Namespace, e.Object.Object)
		}
	}
	for _, cycle := range catalog.Needs(entries, false).Cycles() {
		if conventions := entries[cycle[0]].Type.Conventions; conventions.ChecksDependencies {
			remarks[cycle[0]] = append(remarks[cycle[0]], finding.OfCycle(cycle, conventions.DependsOnPath, func(i int) string {
				return finding.Name(entries[i].Node.Key)
			}))
		}
	}
	var findings []finding.Finding
	for i, e := range entries {
		about := finding.Finding{Kind: e.GetKind(), Namespace: e.GetNamespace(), Name: e.GetName(), File: e.File}
		if e.Defines == nil {
			about.Version = e.GroupVersionKind().Version
		}
		for _, r := range remarks[i] {
			f := about.With(r)
			if f.Line = e.Line(r.Path); r.Version != "" {
				f.Line = e.Line(schemaPath(e, r))
			}
			findings = append(findings, f)
		}
	}
	return findings
}

// schemaPath is where a CRD declares the field that a remark is about.
func schemaPath(e catalog.Entry, r policies.Remark) string {
	at := slices.IndexFunc(versionsOf(e), func(version map[string]any) bool { return version["name"] == r.Version })
	return fmt.Sprintf("spec.versions[%d].schema.openAPIV3Schema.properties.%s", at, strings.ReplaceAll(r.Path, ".", ".properties."))
}

func versionsOf(e catalog.Entry) []map[string]any {
	items, _ := mapAt(e.Object.Object, "spec")["versions"].([]any)
	versions := make([]map[string]any, len(items))
	for i, item := range items {
		versions[i], _ = item.(map[string]any)
	}
	return versions
}

func mapAt(fields map[string]any, keys ...string) map[string]any {
	for _, key := range keys {
		fields, _ = fields[key].(map[string]any)
	}
	return fields
}
