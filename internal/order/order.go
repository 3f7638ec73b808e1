// Package order prints manifests with dependencies first.
package order

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"sigs.k8s.io/yaml"

	"github.com/statute-dev/statute/internal/catalog"
	"github.com/statute-dev/statute/internal/finding"
	"github.com/statute-dev/statute/internal/input"
	"github.com/statute-dev/statute/internal/sequence"
	"github.com/statute-dev/statute/policies"
)

// CycleError means that there is no order.
type CycleError struct{ error }

// Write prints all documents or, on an error, none. Each keeps its bytes,
// except a List that has to be taken apart.
func Write(w io.Writer, config *policies.Config, m input.Manifests, namespace string) error {
	entries, faults := catalog.New(config, m.Objects(), namespace)
	if err := input.Join(slices.Concat(m.Faults, m.Templates, faults)); err != nil {
		return err
	}
	needs := catalog.Needs(entries, true)
	if cycles := needs.Cycles(); cycles != nil {
		first := entries[cycles[0][0]]
		return CycleError{first.Errorf(first.Type.Conventions.DependsOnPath, "%s has a dependency cycle: %s", first.GetKind(),
			cycles[0].Path(func(i int) string { return finding.Name(entries[i].Node.Key) }))}
	}
	pieces, pieceOf, err := cut(m.Documents, needs)
	if err != nil {
		return err
	}
	among := make(sequence.Needs, len(pieces))
	for i, before := range needs {
		for _, need := range before {
			if pieceOf[need] != pieceOf[i] {
				among[pieceOf[i]] = append(among[pieceOf[i]], pieceOf[need])
			}
		}
	}
	_, err = w.Write(join(pieces, among.Order()))
	return err
}

// cut returns what is printed as a whole, and the piece that each object is in.
// A List stays whole if all that its items need comes before them already.
func cut(documents []*input.Document, needs sequence.Needs) (pieces []*input.Document, pieceOf []int, err error) {
	inOrder := slices.IsSorted(needs.Order())
	for _, d := range documents {
		items := needs[len(pieceOf):][:len(d.Objects)]
		// kubectl cannot read a bare JSON array.
		isArray := d.JSON && bytes.HasPrefix(bytes.TrimSpace(d.Text), []byte("["))
		if !d.List || !isArray && (inOrder || len(slices.Concat(items...)) == 0) {
			pieceOf = append(pieceOf, slices.Repeat([]int{len(pieces)}, len(d.Objects))...)
			pieces = append(pieces, d)
			continue
		}
		for _, o := range d.Objects {
			text, err := yaml.Marshal(o.Object)
			if err != nil {
				return nil, nil, fmt.Errorf("%s: %w", o.File, err)
			}
			pieceOf, pieces = append(pieceOf, len(pieces)), append(pieces, &input.Document{Text: text})
		}
	}
	return pieces, pieceOf, nil
}

// join adds only the separators that the new order needs.
func join(pieces []*input.Document, order []int) []byte {
	allJSON := !slices.ContainsFunc(pieces, func(d *input.Document) bool { return !d.JSON })
	var out []byte
	for _, i := range order {
		d := pieces[i]
		if len(out) > 0 && out[len(out)-1] != '\n' {
			out = append(out, '\n')
		}
		// kubectl takes a stream that opens with a brace for JSON throughout.
		if !allJSON && !d.StartsWithMarker() && (len(out) > 0 || d.JSON) {
			out = append(out, "---\n"...)
		}
		out = append(out, d.Text...)
	}
	return out
}
