package config

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/statute-dev/statute/policies/internal/rule"
	"github.com/statute-dev/statute/policies/presets"
)

// What a config type can say about itself.
type (
	defaulter interface{ Default() }
	validator interface{ Validate() error }
	enum      interface{ Values() []string }
	formatted interface{ Format() (pattern, want string) }
	repairer  interface{ Repair() string }
)

// maxNodes stops aliases that expand without end.
const maxNodes = 1_000_000

// Decode reads a config, or a Helm values file that has one under `config`.
// It returns every fault, each with its line and path.
func Decode(document *yaml.Node) (*Config, error) {
	d := &decoder{patterns: map[string]*regexp.Regexp{}}
	config, path := &Config{}, ""
	applyDefaults(reflect.ValueOf(config).Elem())
	if document != nil {
		for _, e := range (&decoder{}).entries(resolve(document), "") {
			if e.key.Value == "config" {
				document, path = e.value, "config"
			}
		}
		d.value(document, reflect.ValueOf(config).Elem(), path)
	}
	return config, errors.Join(d.faults...)
}

// decoder writes over what a value already holds, so that defaults, a preset
// and the user's fields can be laid on each other.
type decoder struct {
	faults   []error
	nodes    int
	patterns map[string]*regexp.Regexp
}

func (d *decoder) fail(n *yaml.Node, path, format string, args ...any) {
	if path == "" {
		path = "the config"
	}
	if len(d.faults) < 20 {
		d.faults = append(d.faults, fmt.Errorf("line %d: %s: %s", n.Line, path, fmt.Sprintf(format, args...)))
	}
}

func (d *decoder) exhausted(n *yaml.Node) bool {
	if d.nodes++; d.nodes == maxNodes {
		d.fail(n, "", "expands to more than %d values", maxNodes)
	}
	return d.nodes >= maxNodes
}

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.DocumentNode {
		n = n.Content[0]
	}
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func isNull(n *yaml.Node) bool { return resolve(n).ShortTag() == "!!null" }

func (d *decoder) value(n *yaml.Node, v reflect.Value, path string) {
	if n = resolve(n); isNull(n) || d.exhausted(n) {
		return
	}
	want, shape := yaml.ScalarNode, "a single value"
	switch v.Kind() {
	case reflect.Struct, reflect.Map, reflect.Pointer:
		want, shape = yaml.MappingNode, "a map"
	case reflect.Slice:
		want, shape = yaml.SequenceNode, "a list"
	default:
	}
	if n.Kind != want {
		d.fail(n, path, "must be %s", shape)
		return
	}
	switch v.Kind() {
	case reflect.Pointer:
		if v.IsNil() {
			v.Set(fresh(v.Type().Elem()).Addr())
		}
		d.value(n, v.Elem(), path)
	case reflect.Struct:
		d.fields(n, v, path)
	case reflect.Map:
		d.keys(n, v, path)
	case reflect.Slice:
		d.items(n, v, path)
	case reflect.Bool:
		if n.Decode(v.Addr().Interface()) != nil {
			d.fail(n, path, "must be true or false, not %s", rule.Show(n.Value))
		}
	default:
		d.text(n, v, path)
	}
}

func (d *decoder) items(n *yaml.Node, v reflect.Value, path string) {
	v.Set(reflect.MakeSlice(v.Type(), 0, len(n.Content)))
	for i, child := range n.Content {
		item, at := fresh(v.Type().Elem()), fmt.Sprintf("%s[%d]", path, i)
		if isNull(child) {
			d.fail(child, at, "is empty")
		}
		d.value(child, item, at)
		v.Set(reflect.Append(v, item))
	}
}

func (d *decoder) keys(n *yaml.Node, v reflect.Value, path string) {
	v.Set(reflect.MakeMap(v.Type()))
	for _, e := range d.entries(n, path) {
		// Null is how a later Helm values file removes a key.
		if !isNull(e.value) {
			item := fresh(v.Type().Elem())
			d.value(e.value, item, join(path, e.key.Value))
			v.SetMapIndex(reflect.ValueOf(e.key.Value), item)
		}
	}
}

func (d *decoder) fields(n *yaml.Node, v reflect.Value, path string) {
	before, known, entries := len(d.faults), fieldsOf(v.Type()), d.entries(n, path)
	if policy, ok := v.Addr().Interface().(*Policy); ok {
		d.preset(entries, policy)
	}
	for _, e := range entries {
		at := join(path, e.key.Value)
		field, ok := known[e.key.Value]
		switch {
		case !ok:
			d.fail(e.key, at, "unknown field; the nearest is %q", rule.Nearest(e.key.Value, slices.Sorted(maps.Keys(known))))
		case isNull(e.value) && v.Type() == reflect.TypeFor[Rules]() && field.Type.Kind() == reflect.Pointer:
			d.fail(e.key, at, "is empty; write {} to switch the rule on, or {mode: Disabled} to switch it off")
		default:
			d.value(e.value, v.FieldByIndex(field.Index), at)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(known)) {
		if field := known[name]; len(d.faults) == before && field.Tag.Get("required") != "" && v.FieldByIndex(field.Index).Len() == 0 {
			d.fail(n, join(path, name), "is required")
		}
	}
	if checked, ok := v.Addr().Interface().(validator); ok && len(d.faults) == before {
		var invalid *rule.Invalid
		if err := checked.Validate(); errors.As(err, &invalid) {
			d.fail(n, join(path, invalid.Field), "%s", invalid.Reason)
		} else if err != nil {
			d.fail(n, path, "%v", err)
		}
	}
}

// preset lays down the named preset. An unknown name is reported with the other fields.
func (d *decoder) preset(entries []entry, policy *Policy) {
	for _, e := range entries {
		if e.key.Value != "preset" {
			continue
		}
		data, err := presets.Read(strings.ToLower(resolve(e.value).Value))
		if err != nil {
			return
		}
		var document yaml.Node
		if err := yaml.Unmarshal(data, &document); err != nil {
			d.fail(e.value, "preset", "%v", err)
			return
		}
		d.value(&document, reflect.ValueOf(policy).Elem(), "preset")
	}
}

func (d *decoder) text(n *yaml.Node, v reflect.Value, path string) {
	v.SetString(n.Value)
	switch typed := v.Interface().(type) {
	case enum:
		values := typed.Values()
		if i := slices.IndexFunc(values, func(s string) bool { return strings.EqualFold(s, n.Value) }); i >= 0 {
			v.SetString(values[i])
			return
		}
		d.fail(n, path, "%s is not valid; the nearest is %q (one of %s)", rule.Show(n.Value), rule.Nearest(n.Value, values), strings.Join(values, ", "))
	case formatted:
		pattern, want := typed.Format()
		if d.patterns[pattern] == nil {
			d.patterns[pattern] = regexp.MustCompile(pattern)
		}
		if d.patterns[pattern].MatchString(n.Value) {
			return
		}
		if r, ok := typed.(repairer); ok && d.patterns[pattern].MatchString(r.Repair()) {
			want += "; the nearest is " + rule.Show(r.Repair())
		}
		d.fail(n, path, "%s is not %s", rule.Show(n.Value), want)
	}
}

type entry struct{ key, value *yaml.Node }

// entries lists a map's keys, followed by those that it merges with <<.
func (d *decoder) entries(n *yaml.Node, path string) []entry {
	if n.Kind != yaml.MappingNode {
		return nil
	}
	var all []entry
	seen := map[string]bool{}
	for queue := []*yaml.Node{n}; len(queue) > 0 && !d.exhausted(n); {
		source := resolve(queue[0])
		var merged []*yaml.Node
		own := map[string]bool{}
		switch source.Kind {
		case yaml.SequenceNode:
			merged = slices.Clone(source.Content)
		case yaml.MappingNode:
			for pair := range slices.Chunk(source.Content, 2) {
				key := resolve(pair[0])
				switch {
				case d.exhausted(key):
				case key.ShortTag() == "!!merge":
					merged = append(merged, pair[1])
				case own[key.Value]:
					d.fail(key, join(path, key.Value), "is given twice")
				case !seen[key.Value]:
					all = append(all, entry{key, pair[1]})
				}
				seen[key.Value], own[key.Value] = true, true
			}
		default:
			d.fail(source, path, "<< must be given a map")
		}
		queue = append(merged, queue[1:]...)
	}
	return all
}

func join(path, key string) string {
	return strings.TrimPrefix(path+"."+rule.Plain(key), ".")
}
