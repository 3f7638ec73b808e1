package filters_test

import (
	"fmt"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/statute-dev/statute/e2e/lab"
	"github.com/statute-dev/statute/policies"
)

// BenchmarkFilters shows what the API server pays for all entries that see one write.
func BenchmarkFilters(b *testing.B) {
	config, err := policies.ParseConfig([]byte("policies: {all: {mode: Enforce, match: [{groups: ['*']}]}}"))
	lab.Must(b, err)
	var crd apiextensionsv1.CustomResourceDefinition
	lab.Must(b, yaml.Unmarshal([]byte(lab.CRD("example.com", "Widget", lab.Slotted)), &crd))
	routes, server := config.Snapshot([]policies.CRD{config.Describe(&crd)}, nil).Routes(), newAPIServer()
	const (
		conditions = "conditions: [{type: Ready, status: 'True', observedGeneration: 2}, {type: Synced, status: 'True', observedGeneration: 2}]"
		failure    = "{conditions: [{type: Ready, status: 'False', message: m%d}]}"
	)
	for _, write := range []struct{ name, subresource, metadata, status string }{
		{"current status", "status", "uid: u%d", "{phase: p%d, observedGeneration: 2, " + conditions + "}"},
		{"lagging status", "status", "uid: u%d", "{phase: p%d, observedGeneration: 1, " + conditions + "}"},
		{"warned status", "status", "uid: u%d", failure},
		{"label", "", "labels: {other: l%d}", "{phase: p%d}"},
		{"alias", "", "annotations: {reconcileAt: t%d}", "{phase: p%d}"},
	} {
		version := func(i int) map[string]any {
			return lab.Object("{apiVersion: example.com/v1, kind: Widget, metadata: {name: w, generation: 2, %s}, spec: {size: 1}, status: %s}",
				fmt.Sprintf(write.metadata, i), fmt.Sprintf(write.status, i)).Object
		}
		c := policies.Change{
			Resource:    schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: "widgets"},
			Subresource: write.subresource, Namespace: "shop", User: "alice", Old: version(1), Object: version(2),
		}
		b.Run(write.name, func(b *testing.B) {
			_, err := server.route(b, routes, c)
			for lab.Must(b, err); b.Loop(); {
				_, _ = server.route(b, routes, c)
			}
		})
	}
	b.Run("two empty filters", func(b *testing.B) {
		c := policies.Change{Object: map[string]any{}, Old: map[string]any{}, User: "alice"}
		for b.Loop() {
			_, _ = server.route(b, []policies.Route{{Deny: "false", Observe: "false"}}, c)
		}
	})
}
