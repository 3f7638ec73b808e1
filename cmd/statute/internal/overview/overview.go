// Package overview prints the readings of objects.
package overview

import (
	"io"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/statute-dev/statute/cmd/statute/internal/catalog"
	"github.com/statute-dev/statute/cmd/statute/internal/finding"
	"github.com/statute-dev/statute/cmd/statute/internal/input"
	"github.com/statute-dev/statute/cmd/statute/internal/kind"
	"github.com/statute-dev/statute/cmd/statute/internal/terminal"
	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/text"
)

// Line is one object's.
type Line struct {
	APIVersion    string         `json:"apiVersion"`
	Kind          string         `json:"kind"`
	Namespace     string         `json:"namespace"`
	Name          string         `json:"name"`
	State         health.State   `json:"state"`
	HasGeneration bool           `json:"dated"`
	Message       string         `json:"message"`
	Kstatus       kstatus.Status `json:"kstatus"`
	Dialect       string         `json:"dialect"`
}

// Table writes JSON at once, and text when it is flushed.
type Table struct {
	To   io.Writer
	JSON bool
	// Objects counts all, and Held those that are neither ready nor paused.
	Objects, Held int

	rows [][]string
}

// Add reads one object.
func (t *Table) Add(target kind.Target) {
	o, result := target.Object, target.Kind.Read(target.Object)
	l := Line{
		APIVersion:    o.GetAPIVersion(),
		Kind:          o.GetKind(),
		Namespace:     o.GetNamespace(),
		Name:          o.GetName(),
		State:         result.State,
		HasGeneration: result.HasGeneration,
		Message:       result.Message,
		Kstatus:       health.Kstatus(o.Object).Status,
		Dialect:       result.Dialect,
	}
	t.Objects++
	if !l.State.Passes() {
		t.Held++
	}
	if t.JSON {
		// The command's output notes a failed write.
		_ = terminal.JSON(t.To).Encode(l)
		return
	}
	state := string(l.State)
	if !l.HasGeneration && !result.Regardless && l.State != health.Silent {
		state += " (no generation)"
	}
	t.rows = append(t.rows, []string{l.Kind, finding.Name(l.Namespace, l.Name), state, string(l.Kstatus), l.Message})
}

// AddFiles reads the objects in files by the CRDs among them, wherever those stand.
func (t *Table) AddFiles(config *config.Config, manifests *input.Manifests, paths []string) {
	known := catalog.New(config)
	var objects []*unstructured.Unstructured
	manifests.Each(paths, func(o *input.Object) *input.Error {
		_, problem := known.Learn(o)
		if generation, isGiven := jsonmap.Map(o.Object, "metadata")["generation"]; isGiven {
			if _, isNumber := jsonmap.Generation(generation); !isNumber {
				return o.Errorf("metadata.generation", "metadata.generation is %s; give the number, or leave the field out", text.Show(generation))
			}
		}
		objects = append(objects, &unstructured.Unstructured{Object: o.Object})
		return problem
	})
	for _, o := range objects {
		k := &kind.Kind{Resource: o.GroupVersionKind().GroupVersion().WithResource("")}
		if custom := known.TypeOf(o.GroupVersionKind()); custom != nil {
			k.CRD, k.Health, k.Custom = custom.Resource, custom.Health(k.Resource.Version), true
		}
		t.Add(kind.Target{Kind: k, Object: o})
	}
}

// Flush writes the text.
func (t *Table) Flush() error {
	if t.rows == nil {
		return nil
	}
	return terminal.Table(t.To, append([][]string{{"KIND", "NAME", "STATE", "KSTATUS", "MESSAGE"}}, t.rows...))
}
