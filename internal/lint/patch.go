package lint

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/statute-dev/statute/internal/catalog"
	"github.com/statute-dev/statute/internal/terminal"
	"github.com/statute-dev/statute/policies"
)

type component struct {
	APIVersion string  `json:"apiVersion"`
	Kind       string  `json:"kind"`
	Patches    []patch `json:"patches"`
}

type patch struct {
	Target target `json:"target"`
	Patch  string `json:"patch"`
}

type target struct {
	Kind string `json:"kind"`
	// Name is a regular expression to kustomize.
	Name string `json:"name"`
}

const slot = "observedGeneration"

const patchHeader = `# A kustomize component that lets CRDs store an observedGeneration. Save it as
# FOLDER/kustomization.yaml and list FOLDER under "components", or copy "patches".
#
# The fields stay empty until the controller writes them, and Enforce denies its
# status writes until then. Keep these CRDs in Audit until the report is clean.
#
# No default of -1 is added. With a controller that never sets the field, every
# object would look unfinished for ever.
`

// WritePatch writes a kustomize component that adds the missing slots. It uses
// JSON patches, since a merge patch would have to repeat and so freeze each schema.
func WritePatch(w io.Writer, config *policies.Config, entries []catalog.Entry) error {
	out := component{APIVersion: "kustomize.config.k8s.io/v1alpha1", Kind: "Component", Patches: []patch{}}
	header := patchHeader
	seen := map[string]bool{}
	for _, e := range entries {
		if e.Defines == nil || seen[e.GetName()] {
			continue
		}
		seen[e.GetName()] = true
		operations, notes := patchCRD(config.Inspector(*e.Defines), e)
		for _, note := range notes {
			header += "#\n# " + terminal.Line(e.GetName()+" "+note) + "\n"
		}
		if operations == nil {
			continue
		}
		text, err := yaml.Marshal(operations)
		if err != nil {
			return err
		}
		out.Patches = append(out.Patches, patch{target{e.GetKind(), regexp.QuoteMeta(e.GetName())}, string(text)})
	}
	if len(out.Patches) == 0 {
		header += "#\n# There is no slot to add.\n"
	}
	body, err := yaml.Marshal(out)
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s", header, body)
	}
	return err
}

func patchCRD(inspector policies.Inspector, e catalog.Entry) (operations []policies.Operation, notes []string) {
	for _, r := range inspector.Schema() {
		if r.Check == "schema/no-status-subresource" {
			notes = append(notes, r.Version+": no status subresource is added. With one, the API server drops the status that a controller writes to the main resource.")
		}
	}
	for i, version := range versionsOf(e) {
		name, _ := version["name"].(string)
		at := fmt.Sprintf("/spec/versions/%d", i)
		var adds []policies.Operation
		for _, parent := range inspector.Slotless(name) {
			if add, ok := addSlot(version, parent); ok {
				add.Path = at + add.Path
				adds = append(adds, add)
			} else {
				notes = append(notes, fmt.Sprintf("%s: %s is not an object with named fields, or has an %s of another type, so it gets no slot.", name, strings.Join(parent, "."), slot))
			}
		}
		if adds != nil {
			// The build fails, and patches nothing wrongly, if an upgrade reorders the versions.
			operations = slices.Concat(operations, []policies.Operation{{Op: "test", Path: at + "/name", Value: name}}, adds)
		}
	}
	return operations, notes
}

func addSlot(version map[string]any, parent []string) (policies.Operation, bool) {
	keys := []string{"schema", "openAPIV3Schema"}
	for _, step := range parent {
		if step == "[]" {
			keys = append(keys, "items")
		} else {
			keys = append(keys, "properties", step)
		}
	}
	schema := mapAt(version, keys...)
	if schema["type"] != "object" || cmp.Or(schema["additionalProperties"], any(true)) != true || mapAt(schema, "properties", slot) != nil {
		return policies.Operation{}, false
	}
	var pointer strings.Builder
	for _, key := range keys {
		pointer.WriteString("/" + strings.NewReplacer("~", "~0", "/", "~1").Replace(key))
	}
	field := map[string]string{"type": "integer", "format": "int64", "description": "The metadata.generation that this was computed from."}
	if schema["properties"] == nil {
		return policies.Operation{Op: "add", Path: pointer.String() + "/properties", Value: map[string]map[string]string{slot: field}}, true
	}
	return policies.Operation{Op: "add", Path: pointer.String() + "/properties/" + slot, Value: field}, true
}
