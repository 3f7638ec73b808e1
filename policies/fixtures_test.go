package policies_test

import (
	"cmp"
	"fmt"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/statute-dev/statute/policies"
)

// Schemas of status.
const (
	slot           = "observedGeneration: {type: integer}"
	slottedList    = "conditions: {type: array, items: {type: object, properties: {" + slot + "}}}"
	bothSlots      = "{properties: {" + slot + ", " + slottedList + "}}"
	conditionsOnly = "{properties: {" + slottedList + "}}"
	nestedOnly     = "{properties: {parents: {type: array, items: {properties: {" + slottedList + "}}}}}"
	stringSlot     = "{properties: {observedGeneration: {type: string}}}"
	noSlot         = "{properties: {conditions: {type: array, items: {type: object}}}}"
)

func parse[T any](t testing.TB, format string, args ...any) (value T) {
	t.Helper()
	if err := yaml.Unmarshal(fmt.Appendf(nil, format, args...), &value); err != nil {
		t.Fatalf("%v in "+format, append([]any{err}, args...)...)
	}
	return value
}

func parseConfig(t testing.TB, text string) *policies.Config {
	t.Helper()
	config, err := policies.ParseConfig([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return config
}

// widgets has a version for each status, and stores v1.
func widgets(t testing.TB, statuses ...string) *apiextensionsv1.CustomResourceDefinition {
	t.Helper()
	crd := parse[*apiextensionsv1.CustomResourceDefinition](t, "spec: {group: example.com, names: {plural: widgets, kind: Widget}}")
	for i, status := range statuses {
		crd.Spec.Versions = append(crd.Spec.Versions, parse[apiextensionsv1.CustomResourceDefinitionVersion](t,
			"{name: v%d, served: true, storage: %t, subresources: {status: {}}, schema: {openAPIV3Schema: {properties: {spec: %s, status: %s}}}}",
			i+1, i == 0, "{x-kubernetes-preserve-unknown-fields: true, properties: {syncAt: {default: never}}}", status))
	}
	return crd
}

func enforce(t testing.TB, rules string, statuses ...string) *policies.Snapshot {
	t.Helper()
	config := parseConfig(t, "policies: {p: {mode: Enforce, match: [{groups: [example.com]}], rules: {"+rules+"}}}")
	return config.Snapshot([]policies.CRD{config.Describe(widgets(t, statuses...))}, []string{"kube-system"})
}

// write is a change to the widget shop/cart at generation 3. An old of "" makes it a creation.
func write(t testing.TB, subresource, old, object string) policies.Change {
	t.Helper()
	read := func(text string) map[string]any {
		fields := parse[map[string]any](t, "%s", text)
		metadata, _ := fields["metadata"].(map[string]any)
		if metadata == nil {
			metadata = map[string]any{}
		}
		metadata["name"], metadata["generation"], fields["metadata"] = "cart", int64(3), metadata
		return fields
	}
	c := policies.Change{
		Resource:    schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: "widgets"},
		Subresource: subresource, Namespace: "shop", Name: "cart", User: "alice", Object: read(object),
	}
	if old != "" {
		c.Old = read(old)
	}
	return c
}

// outcome lists what is done about each finding, or says "none".
func outcome(d policies.Decision) string {
	text := ""
	for _, f := range d.Findings {
		text += fmt.Sprintf("; %s %s", f.Action, f.Check)
	}
	return cmp.Or(text, "; none")[2:]
}
