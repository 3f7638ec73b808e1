package lint

import (
	"cmp"
	"strconv"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/statute-dev/statute/cmd/statute/internal/input"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/summary"
	"github.com/statute-dev/statute/policies"
)

const fieldsHeader = `# A kustomize component that lets CRDs store an observedGeneration. Save it as
# FOLDER/kustomization.yaml and list FOLDER under "components", or copy "patches".
#
# The fields stay empty until the controller writes them, and Enforce denies its
# status writes until then. Keep these CRDs in Audit until the report is clean.
#
# No default of 0 is added. With a controller that never sets the field, every
# object would look unfinished for ever.
`

// fields gives each version that has no observedGeneration one in status, and one in each list of conditions.
func (p *Patcher) fields(crd *input.Object, definition *apiextensionsv1.CustomResourceDefinition) []jsonmap.Operation {
	described := p.Config.Describe(definition)
	for _, r := range policies.CheckSchemas(described) {
		if r.Check == "schema/no-status-subresource" {
			p.note(crd, r.Version, "no status subresource is added. With one, the API server drops the status that a controller writes to the main resource.")
		}
	}
	var operations []jsonmap.Operation
	for i, version := range versionsOf(crd) {
		name := definition.Spec.Versions[i].Name
		for _, parent := range withoutField(described.Version(name)) {
			add, ok := addField(version, parent)
			if !ok {
				p.note(crd, name, strings.Join(parent, ".")+" is not an object with named fields, or has an "+summary.GenerationField+" of another type, so it gets none.")
				continue
			}
			add.Path = pointer("spec", "versions", strconv.Itoa(i)) + add.Path
			operations = append(operations, add)
		}
	}
	return operations
}

// withoutField lists, for a version that declares status without any observedGeneration, the objects that could take one.
func withoutField(v summary.Version) []fieldpath.Path {
	if !v.Served || !v.StatusDeclared || v.HasGenerationField() {
		return nil
	}
	parents := []fieldpath.Path{{"status"}}
	for _, l := range v.Lists {
		parents = append(parents, l.Path.Child(fieldpath.Each))
	}
	return parents
}

func addField(version map[string]any, parent []string) (jsonmap.Operation, bool) {
	keys := []string{"schema", "openAPIV3Schema"}
	for _, step := range parent {
		if step == "[]" {
			keys = append(keys, "items")
		} else {
			keys = append(keys, "properties", step)
		}
	}
	holder := jsonmap.Map(version, keys...)
	if holder["type"] != "object" || cmp.Or(holder["additionalProperties"], any(true)) != true || jsonmap.Map(holder, "properties", summary.GenerationField) != nil {
		return jsonmap.Operation{}, false
	}
	field := map[string]string{"type": "integer", "format": "int64", "description": "The metadata.generation that this was computed from."}
	if holder["properties"] == nil {
		return jsonmap.Operation{Op: "add", Path: pointer(keys...) + "/properties", Value: map[string]map[string]string{summary.GenerationField: field}}, true
	}
	return jsonmap.Operation{Op: "add", Path: pointer(keys...) + "/properties/" + summary.GenerationField, Value: field}, true
}
