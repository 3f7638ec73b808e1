// Package order prints manifests with dependencies first.
package order

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"sigs.k8s.io/yaml"

	"github.com/statute-dev/statute/cmd/statute/internal/catalog"
	"github.com/statute-dev/statute/cmd/statute/internal/finding"
	"github.com/statute-dev/statute/cmd/statute/internal/input"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/graph"
)

// CycleError means that there is no order.
type CycleError struct{ error }

// document is what is printed as a whole, unless it is a List whose items must move.
type document struct {
	text    []byte
	isJSON  bool
	isArray bool
	marked  bool
	// blank is true for one of comments alone.
	blank   bool
	file    string
	objects []object
}

type object struct {
	// entry is nil for a built-in kind.
	entry *catalog.Entry
	// alone is an item of a List as a document of its own.
	alone []byte
}

// Sorter takes documents and their objects in the order of the input.
type Sorter struct {
	catalog   *catalog.Catalog
	namespace string
	documents []*document
}

// New returns a sorter for objects that are applied in a namespace unless they name one.
func New(config *config.Config, namespace string) *Sorter {
	return &Sorter{catalog: catalog.New(config), namespace: namespace}
}

// AddDocument starts a document.
func (s *Sorter) AddDocument(d *input.Document) {
	s.documents = append(s.documents, &document{text: d.Text, isJSON: d.JSON, marked: d.StartsWithMarker(), file: d.File, blank: d.IsBlank()})
}

// Add notes an object of the latest document.
func (s *Sorter) Add(o *input.Object) *input.Error {
	d := s.documents[len(s.documents)-1]
	var next object
	if catalog.MayBeCustom(o.GroupVersionKind()) {
		next.entry = s.catalog.Keep(o)
	}
	if o.Document.List {
		var err error
		if next.alone, err = yaml.Marshal(o.Object); err != nil {
			return o.Errorf("", "%w", err)
		}
		// kubectl cannot read a bare array.
		d.isArray = o.Document.IsArray()
	}
	d.objects = append(d.objects, next)
	_, problem := s.catalog.Learn(o)
	return problem
}

// Objects is how many were added.
func (s *Sorter) Objects() int { return len(s.entries()) }

func (s *Sorter) entries() []*catalog.Entry {
	var all []*catalog.Entry
	for _, d := range s.documents {
		for _, o := range d.objects {
			all = append(all, o.entry)
		}
	}
	return all
}

// Write prints all documents or, on an error, none. Each keeps its bytes, except a List that has to be taken apart.
func (s *Sorter) Write(w io.Writer) error {
	entries := s.entries()
	placed := make([]catalog.Placed, len(entries))
	for n, e := range entries {
		if e != nil {
			placed[n] = catalog.Placed{Node: s.node(e), Kind: s.catalog.TypeOf(e.Kind), Scope: filepath.Dir(e.File), Loose: true}
		}
	}
	edges, _ := catalog.Resolve(placed)
	objects := catalog.Graph(len(entries), edges)
	if cycles := objects.Cycles(); cycles != nil {
		return s.cycleError(entries, catalog.Indexes(cycles[0]))
	}

	pieces, pieceOf := s.cut(edges, slices.IsSorted(catalog.Indexes(objects.Order())))
	var between []catalog.Edge
	for _, e := range edges {
		if pieceOf[e.From] != pieceOf[e.To] {
			between = append(between, catalog.Edge{From: pieceOf[e.From], To: pieceOf[e.To], Needs: e.Needs})
		}
	}
	_, err := w.Write(join(pieces, catalog.Indexes(catalog.Graph(len(pieces), between).Order())))
	return err
}

func (s *Sorter) node(e *catalog.Entry) graph.Node {
	kind := s.catalog.TypeOf(e.Kind)
	return kind.Policy.Rules.Edges().Node(kind.NamespaceOf(e.Namespace, s.namespace), e.Object(e.Name))
}

func (s *Sorter) cycleError(entries []*catalog.Entry, cycle []int) error {
	var names []string
	for _, n := range cycle {
		key := s.node(entries[n]).Key
		names = append(names, finding.Name(key.Namespace, key.Name))
	}
	first := entries[cycle[0]]
	line := first.Line(s.catalog.TypeOf(first.Kind).Policy.Rules.Edges().Path.Path().String())
	return CycleError{&input.Error{File: first.File, Line: line, Err: fmt.Errorf("%s has a dependency cycle: %s", first.Kind.Kind, graph.Spell(names))}}
}

// cut returns what is printed as a whole, and the piece that each object is in.
// A List stays whole if all that its items need comes before them already.
func (s *Sorter) cut(edges []catalog.Edge, inOrder bool) (pieces []*document, pieceOf []int) {
	linked := map[int]bool{}
	for _, e := range edges {
		linked[e.From] = true
	}
	hasObjects := map[string]bool{}
	for _, d := range s.documents {
		hasObjects[d.file] = hasObjects[d.file] || d.objects != nil
	}
	for _, d := range s.documents {
		moves := false
		for n := range d.objects {
			moves = moves || !inOrder && linked[len(pieceOf)+n]
		}
		switch {
		case d.objects == nil && (!d.blank || !hasObjects[d.file]):
			// It configures some tool.
		case d.objects == nil || d.objects[0].alone == nil || !d.isArray && !moves:
			pieceOf = append(pieceOf, slices.Repeat([]int{len(pieces)}, len(d.objects))...)
			pieces = append(pieces, d)
		default:
			for _, o := range d.objects {
				pieceOf = append(pieceOf, len(pieces))
				pieces = append(pieces, &document{text: o.alone})
			}
		}
	}
	return pieces, pieceOf
}

// join adds only the separators that the new order needs.
func join(pieces []*document, order []int) []byte {
	allJSON := !slices.ContainsFunc(pieces, func(d *document) bool { return !d.isJSON })
	var out []byte
	for _, i := range order {
		d := pieces[i]
		if len(out) > 0 && out[len(out)-1] != '\n' {
			out = append(out, '\n')
		}
		// kubectl takes a stream that opens with a brace for JSON throughout.
		if !allJSON && !d.marked && (len(out) > 0 || d.isJSON) {
			out = append(out, "---\n"...)
		}
		out = append(out, d.text...)
	}
	return out
}
