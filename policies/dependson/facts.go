package dependson

import (
	"slices"
	"strings"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/graph"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/text"
	"github.com/statute-dev/statute/policies/rule"
)

// entry is one item of the list.
type entry struct {
	key graph.Key
	// foreign is true if it names another kind or group, and so is no edge.
	foreign bool
	// loose is true if it has a readyExpr, and so does not need its target to be Ready.
	loose bool
}

func (o *Options) entries(namespace string, object map[string]any) []entry {
	group, _, _ := strings.Cut(jsonmap.Text(object, "apiVersion"), "/")
	var all []entry
	for _, item := range jsonmap.List(object, o.Path.Path()...) {
		fields, _ := item.(map[string]any)
		key := graph.Key{Namespace: jsonmap.Text(fields, "namespace"), Name: jsonmap.Text(fields, "name")}
		if key.Namespace == "" || namespace == "" {
			key.Namespace = namespace
		}
		kind, apiVersion := jsonmap.Text(fields, "kind"), jsonmap.Text(fields, "apiVersion")
		foreign := kind != "" && kind != jsonmap.Text(object, "kind") || apiVersion != "" && !strings.HasPrefix(apiVersion, group+"/")
		if key.Name != "" {
			all = append(all, entry{key: key, foreign: foreign, loose: jsonmap.Text(fields, "readyExpr") != ""})
		}
	}
	return all
}

// Node reduces an object to its edges. An empty namespace means cluster scope.
func (o *Options) Node(namespace string, object map[string]any) graph.Node {
	node := graph.Node{
		Key:      graph.Key{Namespace: namespace, Name: jsonmap.Text(object, "metadata", "name")},
		Lockstep: jsonmap.Text(object, "metadata", "labels", string(o.LockstepLabel)),
	}
	for _, e := range o.entries(namespace, object) {
		switch {
		case e.foreign:
		case e.loose:
			node.Follows = append(node.Follows, e.key)
		default:
			node.Needs = append(node.Needs, e.key)
		}
	}
	return node
}

// links is an object's edges, before and after a request.
type links struct {
	options  *Options
	change   check.Request
	now, was graph.Node
}

func (o *Options) read(r check.Request) (links, bool) {
	return links{options: o, change: r, now: o.Node(r.Namespace, r.Object), was: o.Node(r.Namespace, r.Old)}, true
}

// newCycle has the objects of one that a new edge closes, from this one on.
func (l links) newCycle() []graph.Key {
	if l.change.Dependencies == nil {
		return nil
	}
	known := map[graph.Key]bool{l.now.Key: true}
	for _, key := range l.was.Needs {
		known[key] = true
	}
	added := slices.DeleteFunc(slices.Clone(l.now.Needs), func(key graph.Key) bool { return known[key] })
	route := l.change.Dependencies.Route(added, l.now.Key)
	if route == nil {
		return nil
	}
	return append([]graph.Key{l.now.Key}, route[:len(route)-1]...)
}

func fullName(key graph.Key) string {
	return text.Plain(strings.TrimPrefix(key.Namespace+"/"+key.Name, "/"))
}

// NameIn is for a reader who may see one namespace and no other.
func NameIn(namespace string, key graph.Key) string {
	if key.Namespace != namespace {
		return "(another namespace)"
	}
	return fullName(key)
}

func (o *Options) celOptions() cel.Options {
	path := o.Path.Path()
	return cel.Options{
		"edgeField":       cel.Code(cel.Field("object", path...)),
		"storedEdgeField": cel.Code(cel.Field("oldObject", path...)),
		"lockstepLabel":   cel.Text(o.LockstepLabel),
	}
}

// Rule is the whole rule. Its short test passes a write that leaves the edges and the lockstep label alone.
var Rule = rule.Rule[links]{
	Name:   Name,
	Checks: []rule.Check[links]{self, cycle, behind},
	CEL: rule.CEL{
		Passes:    "edges == [] || edges == storedEdges && !relabelled",
		Decidable: "size(edges) <= 1024 && size(storedEdges) <= 1024",
		Facts: `
option edgeField, storedEdgeField, lockstepLabel
shared edges = type(edgeField) == list ? edgeField : []
shared storedEdges = type(storedEdgeField) == list ? storedEdgeField : []
relabelled = lockstepLabel != '' && oldObject != null && lockstepLabel in labels
    && !(lockstepLabel in storedLabels && labels[lockstepLabel] == storedLabels[lockstepLabel])
`,
	},
}
