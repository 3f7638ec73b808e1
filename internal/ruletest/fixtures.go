// Package ruletest runs the tables of cases that stand beside the checks. Its objects are YAML,
// in which "og:" stands for observedGeneration, "Ready+" for a Ready condition that is True, and so on.
package ruletest

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/ruletest/writes"
	"github.com/statute-dev/statute/webhook/pipeline"
)

// Schemas of status.
const (
	slot          = "og: {type: integer}"
	listWithField = "{type: array, items: {type: object, properties: {type: {}, status: {}, " + slot + "}}}"

	BothFields     = "{type: object, properties: {" + slot + ", conditions: " + listWithField + ", lastHandledReconcileAt: {type: string}}}"
	Defaulted      = "{type: object, default: {og: -1}, properties: {" + slot + ", conditions: " + listWithField + "}}"
	ConditionsOnly = "{type: object, properties: {conditions: " + listWithField + "}}"
	NestedOnly     = "{type: object, properties: {parents: {type: array, items: {properties: {conditions: " + listWithField + "}}}}}"
	WithOtherList  = "{type: object, properties: {" + slot + ", conditions: " + listWithField + ", childConditions: " + listWithField + "}}"
	StringField    = "{type: object, properties: {og: {type: string}}}"
	// Translatable has room for the injected condition, and PhaseOnly has no conditions.
	Translatable = "{type: object, properties: {" + slot + ", phase: {type: string}, conditions: {type: array, items: {type: object, x-kubernetes-preserve-unknown-fields: true}}}}"
	MapList      = "{type: object, properties: {" + slot + ", phase: {type: string}, conditions: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [type], " +
		"items: {type: object, x-kubernetes-preserve-unknown-fields: true}}}}"
	PhaseOnly  = "{type: object, properties: {phase: {type: string}, note: {type: string}}}"
	Schemaless = "{type: object, x-kubernetes-preserve-unknown-fields: true}"
	NoField    = "{type: object, properties: {conditions: {type: array, items: {type: object}}}}"
)

var condition = regexp.MustCompile(`\{([A-Z]\w+)([-+])`)

// Parse reads YAML with the short names.
func Parse[T any](t testing.TB, text string) (value T) {
	t.Helper()
	text = condition.ReplaceAllString(text, "{type: $1, status: '$2'")
	text = strings.NewReplacer(
		"og:", "observedGeneration:",
		"'+'", "'True'",
		"'-'", "'False'",
		"REQUEST", "reconcile.fluxcd.io/requestedAt",
		"FORCE", "reconcile.fluxcd.io/forceAt",
		"ID:", "statute.dev/child-id:",
	).Replace(text)
	if err := yaml.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return value
}

// Config parses one that must be valid.
func Config(t testing.TB, text string) *config.Config {
	t.Helper()
	parsed, err := config.Parse([]byte(cmp.Or(text, "{}")))
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

// Object is the widget shop/cart at generation 3, with some more fields.
func Object(t testing.TB, fields string) map[string]any {
	t.Helper()
	o := unstructured.Unstructured{Object: Parse[map[string]any](t, "{"+fields+"}")}
	o.SetAPIVersion("example.com/v1")
	o.SetKind("Widget")
	o.SetNamespace("shop")
	o.SetName("cart")
	o.SetGeneration(3)
	return o.Object
}

// Case is one row of a table.
type Case struct {
	// Rules are the fields of the rules of a policy in Enforce, Policy its other fields, and Config those of the config.
	Rules, Policy, Config string
	// Schema is that of status in v1, and BothFields if it is empty. Other is that of a second version.
	Schema, Other string
	// Spec is the properties of spec, which without any takes all. Labels are the CRD's.
	Spec, Labels               string
	NoSubresource, Retrofitted bool
	User, Manager              string
	// Old and New are the fields of the object or, in a status write, of its status.
	Old, New string
	Create   bool
	Want     string
}

// Cases are keyed by a sentence.
type Cases map[string]Case

// ParsedConfig returns the case's config, whose policy is named p.
func (c Case) ParsedConfig(t testing.TB) *config.Config {
	t.Helper()
	return Config(t, fmt.Sprintf("{policies: {p: {match: [{groups: [example.com]}], rules: {%s}, %s}}, %s}", c.Rules, cmp.Or(c.Policy, "mode: Enforce"), c.Config))
}

// Definition returns the case's CRD, as admission sees it.
func (c Case) Definition(t testing.TB) map[string]any {
	t.Helper()
	subresources := "{status: {}}"
	if c.NoSubresource {
		subresources = "{}"
	}
	var versions []string
	for i, status := range []string{cmp.Or(c.Schema, BothFields), c.Other} {
		if status != "" {
			versions = append(versions, fmt.Sprintf(
				"{name: v%d, served: true, storage: %t, subresources: %s, schema: {openAPIV3Schema: {properties: {spec: {x-kubernetes-preserve-unknown-fields: %t, properties: {%s}}, status: %s}}}}",
				i+1, i == 0, subresources, c.Spec == "", c.Spec, status))
		}
	}
	crd := Parse[map[string]any](t, fmt.Sprintf(
		"{metadata: {name: widgets.example.com, labels: {%s}}, spec: {group: example.com, scope: Namespaced, names: {plural: widgets, kind: Widget}, versions: [%s]}}",
		c.Labels, strings.Join(versions, ", ")))
	if c.Retrofitted {
		return Patched(t, crd, jsonmap.Patch(Describe(t, Config(t, ""), crd).Retrofit().PutIn(crd)))
	}
	return crd
}

// Describe returns the facts of a CRD.
func Describe(t testing.TB, config *config.Config, definition map[string]any) config.Resource {
	t.Helper()
	resource, err := config.DescribeObject(definition)
	if err != nil {
		t.Fatal(err)
	}
	return resource
}

// Snapshot joins the case's config and CRD.
func (c Case) Snapshot(t testing.TB) *pipeline.Snapshot {
	t.Helper()
	return Snapshot(t, c.ParsedConfig(t), c.Definition(t))
}

// Snapshot joins a config and CRDs.
func Snapshot(t testing.TB, c *config.Config, definitions ...map[string]any) *pipeline.Snapshot {
	t.Helper()
	var crds []config.Resource
	for _, definition := range definitions {
		crds = append(crds, Describe(t, c, definition))
	}
	return pipeline.New(c, crds, []string{"kube-system"})
}

// Resource is the case's CRD, with its policy.
func (c Case) Resource(t testing.TB) config.Resource {
	t.Helper()
	return Describe(t, c.ParsedConfig(t), c.Definition(t))
}

// The subresources.
const (
	Main   = ""
	Status = "status"
)

// Change is the case's write.
func (c Case) Change(t testing.TB, subresource string) check.Request {
	t.Helper()
	change := check.Request{
		Resource:     schema.GroupVersionResource{Group: "example.com", Version: "v1", Resource: "widgets"},
		Subresource:  subresource,
		Namespace:    "shop",
		Name:         "cart",
		User:         cmp.Or(c.User, "alice"),
		FieldManager: c.Manager,
		Object:       objectFor(t, subresource, c.New),
	}
	if !c.Create {
		change.Old = objectFor(t, subresource, c.Old)
	}
	return change
}

func objectFor(t testing.TB, subresource, fields string) map[string]any {
	t.Helper()
	if subresource == Status {
		fields = "status: {" + fields + "}"
	}
	return Object(t, fields)
}

// Patched applies a patch that must fit.
func Patched(t testing.TB, object map[string]any, patch []jsonmap.Operation) map[string]any {
	t.Helper()
	patched, err := writes.Patch(object, patch)
	if err != nil {
		t.Fatal(err)
	}
	return patched
}
