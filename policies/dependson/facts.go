package dependson

import (
	"slices"
	"strings"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/graph"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/text"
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

// Links are what only a look at all objects shows about one of them.
type Links struct {
	// Cycle has the objects of a cycle, from this one on.
	Cycle []graph.Key
	// Missing has the dependencies that do not exist.
	Missing []graph.Key
	// Unsure is true if they may exist where the caller cannot look.
	Unsure bool
}

// links is an object's edges, written or at rest.
type links struct {
	Links
	options *Options
	change  check.Request
	// now and was are empty for the facts that ReadLinks returns.
	now, was graph.Node
}

// ReadLinks returns the facts about an object at rest.
func (o *Options) ReadLinks(object graph.Key, l Links) check.Facts {
	return links{Links: l, options: o, change: check.Request{Namespace: object.Namespace, Name: object.Name}}
}

type dependencies struct{ options *Options }

func (d dependencies) Read(c check.Request) check.Facts {
	l := links{options: d.options, change: c, now: d.options.Node(c.Namespace, c.Object), was: d.options.Node(c.Namespace, c.Old)}
	if c.Dependencies == nil {
		return l
	}
	known := map[graph.Key]bool{l.now.Key: true}
	for _, key := range l.was.Needs {
		known[key] = true
	}
	added := slices.DeleteFunc(slices.Clone(l.now.Needs), func(key graph.Key) bool { return known[key] })
	if route := c.Dependencies.Route(added, l.now.Key); route != nil {
		l.Cycle = append([]graph.Key{l.now.Key}, route[:len(route)-1]...)
	}
	return l
}

func fullName(key graph.Key) string {
	return text.Plain(strings.TrimPrefix(key.Namespace+"/"+key.Name, "/"))
}

// localName is for a reader who may see this object's namespace and no other.
func (l links) localName(key graph.Key) string {
	if key.Namespace != l.change.Namespace {
		return "(another namespace)"
	}
	return fullName(key)
}

func (d dependencies) Options() cel.Options {
	path := d.options.Path.Path()
	return cel.Options{
		"edgeField":       cel.Code(cel.Field("object", path...)),
		"storedEdgeField": cel.Code(cel.Field("oldObject", path...)),
		"lockstepLabel":   cel.Text(d.options.LockstepLabel),
	}
}

// CEL has a short test that passes a write that leaves the edges and the lockstep label alone.
func CEL() check.RuleCEL {
	return check.RuleCEL{
		Rule:      Name,
		Passes:    "edges == [] || edges == storedEdges && !relabelled",
		Decidable: "size(edges) <= 1024 && size(storedEdges) <= 1024",
		Facts: `
option edgeField, storedEdgeField, lockstepLabel
shared edges = type(edgeField) == list ? edgeField : []
shared storedEdges = type(storedEdgeField) == list ? storedEdgeField : []
relabelled = lockstepLabel != '' && oldObject != null && lockstepLabel in labels
    && !(lockstepLabel in storedLabels && labels[lockstepLabel] == storedLabels[lockstepLabel])
`,
	}
}
