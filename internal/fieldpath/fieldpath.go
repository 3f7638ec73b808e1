// Package fieldpath addresses fields of unstructured objects.
package fieldpath

import (
	"strconv"
	"strings"
)

// Each is the step that stands for every item of a list.
const Each = "[]"

// Path is a route through a schema: map keys, and Each for lists.
type Path []string

// Parse reads the dotted form, such as status.parents[].conditions.
func Parse(text string) Path {
	var path Path
	for part := range strings.SplitSeq(text, ".") {
		key, list := strings.CutSuffix(part, Each)
		path = append(path, key)
		if list {
			path = append(path, Each)
		}
	}
	return path
}

func (p Path) String() string {
	return strings.ReplaceAll(strings.Join(p, "."), "."+Each, Each)
}

// Child returns a longer path that shares no memory with p.
func (p Path) Child(steps ...string) Path {
	return append(p[:len(p):len(p)], steps...)
}

// Get returns the value at a path without lists, or nil.
func (p Path) Get(value any) any {
	for _, key := range p {
		fields, _ := value.(map[string]any)
		value = fields[key]
	}
	return value
}

// Walk visits each value that the path leads to. Wrongly typed parents lead nowhere.
func (p Path) Walk(value any, visit func(Pointer, any)) {
	p.walk(value, nil, visit)
}

func (p Path) walk(value any, at Pointer, visit func(Pointer, any)) {
	if len(p) == 0 {
		visit(at, value)
		return
	}
	if p[0] == Each {
		items, _ := value.([]any)
		for i, item := range items {
			p[1:].walk(item, at.Index(i), visit)
		}
		return
	}
	fields, _ := value.(map[string]any)
	if next, ok := fields[p[0]]; ok {
		p[1:].walk(next, at.Key(p[0]), visit)
	}
}

// Pointer is one place in one object.
type Pointer []step

type step struct {
	key    string
	index  int
	isItem bool
}

// At returns the pointer made of the given map keys.
func At(keys ...string) Pointer {
	var p Pointer
	for _, key := range keys {
		p = p.Key(key)
	}
	return p
}

// Key descends into a map.
func (p Pointer) Key(key string) Pointer {
	return append(p[:len(p):len(p)], step{key: key})
}

// Index descends into a list.
func (p Pointer) Index(i int) Pointer {
	return append(p[:len(p):len(p)], step{index: i, isItem: true})
}

// String gives the form that Kubernetes uses in errors: a.b[0], and labels[a.io/b].
func (p Pointer) String() string {
	var text strings.Builder
	for i, s := range p {
		switch {
		case s.isItem:
			text.WriteString("[" + strconv.Itoa(s.index) + "]")
		case strings.ContainsAny(s.key, "./") || i == 2 && p[0].key == "metadata":
			text.WriteString("[" + s.key + "]")
		case i > 0:
			text.WriteString("." + s.key)
		default:
			text.WriteString(s.key)
		}
	}
	return text.String()
}

// JSON gives the RFC 6901 form.
func (p Pointer) JSON() string {
	var text strings.Builder
	for _, s := range p {
		token := strings.ReplaceAll(strings.ReplaceAll(s.key, "~", "~0"), "/", "~1")
		if s.isItem {
			token = strconv.Itoa(s.index)
		}
		text.WriteString("/" + token)
	}
	return text.String()
}

// Set stores value in place, or removes the key if value is nil.
// The pointer must end in a map key whose map exists.
func (p Pointer) Set(root map[string]any, value any) {
	var at any = root
	for _, s := range p[:len(p)-1] {
		if s.isItem {
			at = at.([]any)[s.index]
		} else {
			at = at.(map[string]any)[s.key]
		}
	}
	fields, key := at.(map[string]any), p[len(p)-1].key
	if value == nil {
		delete(fields, key)
		return
	}
	fields[key] = value
}
