// Package lint evaluates CRDs and manifests before they reach a cluster.
package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/statute-dev/statute/cmd/statute/internal/catalog"
	"github.com/statute-dev/statute/cmd/statute/internal/checks"
	"github.com/statute-dev/statute/cmd/statute/internal/finding"
	"github.com/statute-dev/statute/cmd/statute/internal/input"
	"github.com/statute-dev/statute/cmd/statute/internal/overlay"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/graph"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/presets"
)

// Linter takes the objects one at a time, and keeps of each only what the rules read.
type Linter struct {
	// namespace is that of the objects that get none.
	namespace  string
	catalog    *catalog.Catalog
	repository *overlay.Repository

	// count numbers the objects, so that the findings come in their order.
	count   int
	entries map[string][]numbered
	found   []numberedFinding
	known   map[numberedFinding]bool
}

type numbered struct {
	number int
	*catalog.Entry
}

type numberedFinding struct {
	number int
	finding.Located
}

// New returns a linter for objects that are applied in a namespace unless something says otherwise.
func New(c *config.Config, namespace string) *Linter {
	var trees []presets.Tree
	for _, operator := range config.Operators() {
		trees = append(trees, operator.Trees...)
	}
	return &Linter{
		namespace:  namespace,
		catalog:    catalog.New(c),
		repository: overlay.New(trees),
		entries:    map[string][]numbered{},
		known:      map[numberedFinding]bool{},
	}
}

// Objects is how many were added.
func (l *Linter) Objects() int { return l.count }

// AddKustomization notes a kustomization.yaml.
func (l *Linter) AddKustomization(o *input.Object) { l.repository.AddKustomization(o) }

// Add evaluates a CRD at once. A custom resource waits for its CRD and its namespace.
func (l *Linter) Add(o *input.Object) *input.Error {
	l.count++
	defined, problem := l.catalog.Learn(o)
	switch {
	case defined != nil:
		for _, r := range append(checks.CRD(defined.Resource), foreseeDenial(defined.Resource)...) {
			f := finding.OfCRD(o.GetName()).With(r)
			f.About.File, f.About.Line = o.Document.File, o.Line(schemaPath(o, r))
			l.found = append(l.found, numberedFinding{l.count, f})
		}
	case catalog.MayBeCustom(o.GroupVersionKind()):
		path := overlay.Absolute(o.Document.File)
		l.entries[path] = append(l.entries[path], numbered{l.count, l.catalog.Keep(o)})
		l.repository.Add(o)
	}
	return problem
}

// Findings evaluates the custom resources in each place where they are applied, and returns all findings.
func (l *Linter) Findings() ([]finding.Located, error) {
	placements, err := l.repository.Placements()
	var instances []*instance
	for _, placement := range placements {
		for _, e := range l.entries[placement.File] {
			i := l.instance(e, placement)
			object := e.Object(i.name)
			l.report(i, checks.Object(i.kind.Resource, checks.Creation(i.kind.Resource, e.Kind.Version, i.namespace, object))...)
			if !placement.Patch {
				i.node = i.kind.Policy.Rules.Edges().Node(i.namespace, object)
				instances = append(instances, i)
			}
		}
	}
	l.link(instances)
	slices.SortStableFunc(l.found, func(a, b numberedFinding) int { return a.number - b.number })
	findings := make([]finding.Located, len(l.found))
	for i, f := range l.found {
		findings[i] = f.Located
	}
	return findings, err
}

// instance is an object as one scope applies it.
type instance struct {
	numbered
	kind            *catalog.Type
	scope           string
	loose           bool
	namespace, name string
	// shownNamespace is empty if it is only the default.
	shownNamespace string
	node           graph.Node
}

func (l *Linter) instance(e numbered, p overlay.Placement) *instance {
	kind := l.catalog.TypeOf(e.Kind)
	return &instance{
		numbered:       e,
		kind:           kind,
		scope:          p.Scope,
		loose:          p.Loose,
		namespace:      kind.NamespaceOf(p.Namespace, e.Namespace, l.namespace),
		name:           p.Prefix + e.Name + p.Suffix,
		shownNamespace: kind.NamespaceOf(p.Namespace, e.Namespace),
	}
}

// report gives a finding once for the line that causes it, however many overlays use that.
func (l *Linter) report(i *instance, remarks ...check.Finding) {
	for _, r := range remarks {
		f := finding.Subject{Kind: i.Kind.Kind, Version: i.Kind.Version, Namespace: i.shownNamespace, Name: i.name, File: i.File}.With(r)
		f.About.Line = i.Line(r.Path)
		message := withoutNamespace(f.Message, i.namespace)
		key := numberedFinding{i.number, finding.Located{Finding: check.Finding{Check: f.Check, Path: f.Path, Severity: f.Severity, Message: message}}}
		if !l.known[key] {
			l.known[key] = true
			l.found = append(l.found, numberedFinding{i.number, f})
		}
	}
}

// schemaPath is where a CRD declares the field that a remark is about.
func schemaPath(crd *input.Object, r check.Finding) string {
	at := slices.IndexFunc(versionsOf(crd), func(version map[string]any) bool { return version["name"] == r.Version })
	if at < 0 {
		return r.Path
	}
	return fmt.Sprintf("spec.versions[%d].schema.openAPIV3Schema.properties.%s", at, strings.ReplaceAll(r.Path, ".", ".properties."))
}

func versionsOf(crd *input.Object) []map[string]any {
	items := jsonmap.List(crd.Object, "spec", "versions")
	versions := make([]map[string]any, len(items))
	for i, item := range items {
		versions[i], _ = item.(map[string]any)
	}
	return versions
}

// withoutNamespace leaves what a message has in common with that of another overlay.
func withoutNamespace(message, namespace string) string {
	return strings.NewReplacer(" "+namespace+"/", " ", "-n "+namespace+" ", "").Replace(" " + message)
}
