package matrix

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/e2e/lab"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/policies/filters"
	"github.com/statute-dev/statute/webhook/pipeline"
)

const flatKind, nestedKind = "Widget", "Route"

// Generation is that of each object whose status is written.
const Generation = 2

// Write is one form of write.
type Write struct {
	Name, Kind, Subresource string
	// Fields returns JSON that differs from that of the write before in as little as it can.
	Fields func(i int) string
}

// Resource is the one that is written under a policy.
func (w Write) Resource(p Policy) schema.GroupVersionResource {
	return schema.GroupVersionResource{Group: p.Group(), Version: "v1", Resource: strings.ToLower(w.Kind) + "s"}
}

// Change is the write as admission sees it, after one of the same form.
func (w Write) Change(p Policy) check.Request {
	version := func(i int) map[string]any {
		object := lab.Object("{apiVersion: v1, kind: Any, metadata: {name: w, generation: %d}, spec: {size: 1}}", Generation).Object
		maps.Copy(object, lab.Object(`{"kind": "Any", %s`, w.Fields(i)[1:]).Object)
		return object
	}
	return check.Request{Resource: w.Resource(p), Subresource: w.Subresource, Namespace: "shop", User: "alice", Old: version(1), Object: version(2)}
}

// IsRouted reports whether some filter sees the write.
func (w Write) IsRouted(p Policy, s *pipeline.Snapshot) bool {
	return slices.ContainsFunc(s.Routes(), func(r filters.Route) bool {
		return r.Resource == w.Resource(p) && r.Subresource == w.Subresource && r.Label == "" && r.Deny+r.Observe+r.Edit != ""
	})
}

// Conforming writes give their generation.
func Conforming() []Write {
	spec := Write{"spec", flatKind, "", func(i int) string { return fmt.Sprintf(`{"spec":{"size":%d}}`, i) }}
	return append(statuses(fmt.Sprintf(`"observedGeneration":%d,`, Generation)), spec)
}

// WithoutGeneration writes say that the work is done, and not for which generation.
func WithoutGeneration() []Write { return statuses("") }

func statuses(date string) []Write {
	// Only the last condition changes, so a test that looks for the change finds it late.
	conditions := func(count, i int) string {
		var all []string
		for n := range count {
			kind, version := "Ready", 0
			if n > 0 {
				kind = fmt.Sprint("Part", n)
			}
			if n == count-1 {
				version = i
			}
			all = append(all, fmt.Sprintf(`{%s"type":%q,"status":"True","reason":"Done","message":"at revision %d","lastTransitionTime":"2026-01-01T00:00:00Z"}`, date, kind, version))
		}
		return `"conditions":[` + strings.Join(all, ",") + "]"
	}
	status := func(name, kind string, fields func(i int) string) Write {
		return Write{name, kind, "status", func(i int) string { return `{"status":{` + fields(i) + "}}" }}
	}
	return []Write{
		status("1 condition", flatKind, func(i int) string { return date + conditions(1, i) }),
		status("3 conditions", flatKind, func(i int) string { return date + conditions(3, i) }),
		status("10 conditions", flatKind, func(i int) string { return date + conditions(10, i) }),
		status("nested conditions", nestedKind, func(i int) string { return `"parents":[{` + conditions(2, 0) + "},{" + conditions(2, i) + "}]" }),
		status("a phase alone", flatKind, func(i int) string { return fmt.Sprintf(`%s"phase":"Running%d"`, date, i) }),
	}
}
