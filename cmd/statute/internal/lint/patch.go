package lint

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/statute-dev/statute/cmd/statute/internal/input"
	"github.com/statute-dev/statute/cmd/statute/internal/terminal"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/jsonmap"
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

// Patcher makes a kustomize component for the CRDs that it is shown. It uses JSON
// patches, since a merge patch would have to repeat and so freeze each schema.
type Patcher struct {
	Config *config.Config
	// Retrofit asks for the retrofit's edit in place of the observedGeneration fields that a controller fills.
	Retrofit bool

	patches []patch
	notes   []string
	seen    []string
}

// Objects is how many CRDs were added.
func (p *Patcher) Objects() int { return len(p.seen) }

// Add takes the first CRD of each name.
func (p *Patcher) Add(o *input.Object) *input.Error {
	definition, problem := o.CRD()
	if definition == nil || slices.Contains(p.seen, o.GetName()) {
		return problem
	}
	p.seen = append(p.seen, o.GetName())
	edit := p.fields
	if p.Retrofit {
		edit = p.retrofit
	}
	operations := edit(o, definition)
	if operations == nil {
		return nil
	}
	text, err := yaml.Marshal(guarded(o, operations))
	if err != nil {
		return o.Errorf("", "%w", err)
	}
	p.patches = append(p.patches, patch{target{o.GetKind(), regexp.QuoteMeta(o.GetName())}, string(text)})
	return nil
}

// guarded makes the build fail, and patch nothing wrongly, if an upgrade reorders the versions.
func guarded(crd *input.Object, operations []jsonmap.Operation) []jsonmap.Operation {
	var tests []jsonmap.Operation
	for i, version := range versionsOf(crd) {
		at := fmt.Sprintf("/spec/versions/%d/", i)
		if slices.ContainsFunc(operations, func(o jsonmap.Operation) bool { return strings.HasPrefix(o.Path, at) }) {
			tests = append(tests, jsonmap.Operation{Op: "test", Path: at + "name", Value: version["name"]})
		}
	}
	return append(tests, operations...)
}

func (p *Patcher) note(crd *input.Object, version, text string) {
	p.notes = append(p.notes, crd.GetName()+" "+version+": "+text)
}

// Write prints the component.
func (p *Patcher) Write(w io.Writer) error {
	header, nothing := fieldsHeader, "There is no field to add."
	if p.Retrofit {
		header, nothing = retrofitHeader, "There is nothing to retrofit."
	}
	notes := p.notes
	if len(p.patches) == 0 {
		notes = append(notes, nothing)
	}
	for _, note := range notes {
		header += "#\n# " + terminal.Line(note) + "\n"
	}
	body, err := yaml.Marshal(component{"kustomize.config.k8s.io/v1alpha1", "Component", append([]patch{}, p.patches...)})
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s", header, body)
	}
	return err
}

func pointer(keys ...string) string { return fieldpath.At(keys...).JSON() }
