// Package dependson checks a list of references to objects of the same resource.
package dependson

import (
	"fmt"
	"strings"

	"github.com/statute-dev/statute/policies/internal/expr"
	"github.com/statute-dev/statute/policies/internal/fieldpath"
	"github.com/statute-dev/statute/policies/internal/graph"
	"github.com/statute-dev/statute/policies/internal/rule"
)

const (
	// maxEdges bounds the filter's search for a self-edge.
	maxEdges = 1024
	// maxHops is how much of a cycle a message spells out.
	maxHops = 12
)

// Options configures the rule.
type Options struct {
	rule.Limited  `json:",inline"`
	Path          rule.SpecPath         `json:"path"`
	LockstepLabel rule.OptionalLabelKey `json:"lockstepLabel"`
}

// Default sets Flux's path.
func (o *Options) Default() { *o = Options{Limited: rule.Unlimited(), Path: "spec.dependsOn"} }

// Name implements rule.Options.
func (*Options) Name() string { return "depends-on" }

// SchemaFields implements rule.FieldReader.
func (o *Options) SchemaFields() []fieldpath.Path { return []fieldpath.Path{o.Path.Path()} }

// Bind implements rule.Options.
func (o *Options) Bind(t rule.Target) rule.Rule {
	if t.Subresource != "" || t.Versions != nil && !t.Schema.CanHold(o.Path.Path()) {
		return nil
	}
	return dependencies{Options: o}
}

// Node reduces an object to its edges. An empty namespace means cluster scope.
func (o *Options) Node(namespace string, object map[string]any) graph.Node {
	node := graph.Node{
		Key:      graph.Key{Namespace: namespace, Name: rule.Text(object, "metadata", "name")},
		Lockstep: rule.Text(object, "metadata", "labels", string(o.LockstepLabel)),
	}
	items, _ := o.Path.Path().Get(object).([]any)
	for _, item := range items {
		fields, _ := item.(map[string]any)
		key := graph.Key{Namespace: rule.Text(fields, "namespace"), Name: rule.Text(fields, "name")}
		if key.Namespace == "" || namespace == "" {
			key.Namespace = namespace
		}
		if key.Name != "" {
			node.Needs = append(node.Needs, key)
		}
	}
	return node
}

type dependencies struct {
	rule.NoEdits
	*Options
}

func (d dependencies) Check(c rule.Change) []rule.Finding {
	now, was := d.Node(c.Namespace, c.Object), d.Node(c.Namespace, c.Old)
	seen := make(map[graph.Key]bool, len(was.Needs))
	for _, key := range was.Needs {
		seen[key] = true
	}
	var findings []rule.Finding
	var added []graph.Key
	for _, key := range now.Needs {
		switch {
		case seen[key]:
		case key == now.Key:
			findings = append(findings, rule.Finding{
				Check: "depends-on/self", Path: string(d.Path),
				Message: fmt.Sprintf("%s names this object, which would wait for itself for ever; remove that entry", d.Path),
			})
		default:
			added = append(added, key)
		}
		seen[key] = true
	}
	if c.Dependencies == nil {
		return findings
	}
	if route := c.Dependencies.Route(added, now.Key); route != nil {
		findings = append(findings, rule.Finding{
			Check: "depends-on/cycle", Path: string(d.Path), Advisory: true,
			Message: fmt.Sprintf("%s closes the cycle %s, in which nothing becomes ready; remove one of its edges",
				d.Path, describe(append([]graph.Key{now.Key}, route...), c.Namespace)),
		})
	}
	if c.Old == nil || now.Lockstep == "" || now.Lockstep == was.Lockstep {
		return findings
	}
	for _, key := range now.Needs {
		if value, _ := c.Dependencies.Lockstep(key); value != "" && value != now.Lockstep && key != now.Key {
			theirs := "has another value"
			if key.Namespace == c.Namespace {
				theirs = "is at " + rule.Show(value)
			}
			findings = append(findings, rule.Finding{
				Check: "depends-on/behind", Path: "metadata.labels[" + string(d.LockstepLabel) + "]", Advisory: true,
				Message: fmt.Sprintf("%s becomes %s while the dependency %s %s; update dependencies first, as `statute order` does",
					d.LockstepLabel, rule.Show(now.Lockstep), rule.Plain(key.Name), theirs),
			})
		}
	}
	return findings
}

// describe hides other namespaces, which the writer may not be allowed to read.
func describe(cycle []graph.Key, namespace string) string {
	var names []string
	for _, key := range cycle[:min(len(cycle), maxHops)] {
		if key.Namespace == namespace {
			names = append(names, rule.Plain(key.Name))
		} else {
			names = append(names, "(another namespace)")
		}
	}
	if rest := len(cycle) - maxHops; rest > 1 {
		names = append(names, fmt.Sprintf("(%d more)", rest-1))
	}
	if len(cycle) > maxHops {
		names = append(names, names[0])
	}
	return strings.Join(names, " -> ")
}

func (d dependencies) Filter() rule.Filter {
	// p is the stored list and q the new one.
	bind := func(body expr.Expr) expr.Expr {
		current := expr.Object().Field(d.Path.Path()...)
		return expr.And(current.Is("list"), expr.Let("q", current.Raw, expr.Let("p", expr.Old().Field(d.Path.Path()...).List(), body)))
	}
	edge := expr.Var("e")
	name := expr.Object().Meta("name").Text()
	toSelf := expr.And(edge.Field("name").Equals(name), name+"!=''",
		expr.Or(expr.Namespace+"==''", expr.F("%s in ['',%s]", "string("+edge.Field("namespace").Text()+")", expr.Namespace)))
	relabelled := expr.False
	if d.LockstepLabel != "" {
		label := expr.Object().Meta("labels", string(d.LockstepLabel))
		relabelled = expr.And(expr.Old().Present, label.Present, expr.Not(expr.Old().Meta("labels", string(d.LockstepLabel)).Equals(label.Raw)))
	}
	return rule.Filter{
		Deny: bind(expr.And("p!=q", expr.F("size(p)<=%d&&size(q)<=%[1]d", maxEdges),
			expr.Exists("q", "e", toSelf), expr.Not(expr.Exists("p", "e", toSelf)))),
		Find: bind(expr.And("size(q)>0", expr.Or("p!=q", relabelled))),
		Edit: expr.False,
	}
}
