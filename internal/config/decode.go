package config

import (
	"encoding"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-viper/mapstructure/v2"
	yamlv3 "go.yaml.in/yaml/v3"

	"github.com/statute-dev/statute/internal/format"
	"github.com/statute-dev/statute/internal/text"
	"github.com/statute-dev/statute/internal/yamlpath"
)

// What a config type can say about itself.
type (
	defaulter interface{ Default() }
	validator interface{ Validate() *format.Invalid }
	// Enum is a text with a few choices.
	Enum interface{ Values() []string }
	// Formatted is a text that must match a pattern.
	Formatted interface{ Format() (pattern, want string) }
	repairer  interface{ Repair() string }
)

// decoder lays YAML over what a value holds: its defaults, then a preset, then the user's fields.
type decoder struct {
	root     *yamlv3.Node
	problems []problem
}

type problem struct {
	line int
	text string
}

func (d *decoder) fail(w written, reason string, field ...string) {
	path := w.pathTo(field...)
	d.problems = append(d.problems, problem{yamlpath.Line(d.root, path), spell(path) + ": " + reason})
}

func (d *decoder) decode(input any, to reflect.Value) {
	// Neither call can fail, since the hook passes on only what fits.
	library, _ := mapstructure.NewDecoder(&mapstructure.DecoderConfig{Result: to.Addr().Interface(), TagName: "json", Squash: true, DecodeHook: d.open})
	_ = library.Decode(input)
}

// open reads one level of YAML, and returns what is left for the library to store.
func (d *decoder) open(from, to reflect.Value) (rest any, _ error) {
	w, isWritten := from.Interface().(written)
	keys, isMap := w.keys()
	var items []yamlv3.Node
	var word string
	parsed, isParsed := to.Addr().Interface().(encoding.TextUnmarshaler)
	switch kind := to.Kind(); {
	case !isWritten || kind == reflect.Pointer:
		rest = from.Interface()
	case isParsed && w.node.Decode(&word) == nil:
		_ = parsed.UnmarshalText([]byte(word))
		d.vet(w, word, parsed)
	case isParsed:
		d.fail(w, "must be a single value")
	case kind == reflect.Struct && isMap:
		d.fill(w, keys, to)
	case kind == reflect.Map && isMap:
		rest = w.entries(keys, to)
	case kind == reflect.Struct || kind == reflect.Map:
		d.fail(w, "must be a map")
	case kind == reflect.Slice && w.node.Decode(&items) == nil:
		to.SetZero()
		rest = d.items(w, items)
	case kind == reflect.Slice:
		d.fail(w, "must be a list")
	case w.node.Decode(&word) != nil:
		d.fail(w, "must be a single value")
	case kind == reflect.String:
		rest = d.vet(w, word, reflect.ValueOf(word).Convert(to.Type()).Interface())
	case word == "" || yamlv3.Unmarshal([]byte(word), to.Addr().Interface()) != nil:
		d.fail(w, "must be true or false, not "+text.Show(word))
	}
	return rest, nil
}

func (d *decoder) items(w written, nodes []yamlv3.Node) []written {
	items := []written{}
	for i, node := range nodes {
		item := written{node: node, path: w.pathTo(strconv.Itoa(i))}
		if isNull(&node) {
			d.fail(item, "is empty")
			continue
		}
		items = append(items, item)
	}
	return items
}

func (d *decoder) fill(w written, keys map[string]yamlv3.Node, to reflect.Value) {
	var preset Preset
	switch {
	case new(keys["preset"]).Decode(&preset) == nil && preset != "" && to.Type() == reflect.TypeFor[PolicySpec]():
		to.Set(reflect.ValueOf(bare(preset)))
	case w.below.IsValid():
		to.Set(w.below)
	case to.IsZero():
		applyDefaults(to)
	}
	before, known := len(d.problems), fieldsOf(to.Type())
	for key, node := range keys {
		switch {
		case known[key] == nil:
			d.fail(w, fmt.Sprintf("unknown field; the nearest is %q", text.Nearest(key, slices.Sorted(maps.Keys(known)))), key)
		case isNull(&node) && to.Type() == reflect.TypeFor[Rules]() && IsOptionalRule(key):
			d.fail(w, "is empty; write {} to switch the rule on, or {mode: Disabled} to switch it off", key)
		}
	}
	d.decode(w.entries(keys, to), to)
	if checked, ok := to.Addr().Interface().(validator); ok && len(d.problems) == before {
		if invalid := checked.Validate(); invalid != nil {
			d.fail(w, invalid.Reason, strings.FieldsFunc(invalid.Field, func(r rune) bool { return r == '.' })...)
		}
	}
}

// vet returns a word as its type spells it.
func (d *decoder) vet(w written, word string, value any) string {
	switch typed := value.(type) {
	case Enum:
		values := typed.Values()
		if i := slices.IndexFunc(values, func(value string) bool { return strings.EqualFold(value, word) }); i >= 0 {
			return values[i]
		}
		d.fail(w, fmt.Sprintf("%s is not valid; the nearest is %q (one of %s)", text.Show(word), text.Nearest(word, values), strings.Join(values, ", ")))
	case Formatted:
		pattern, want := typed.Format()
		valid := regexp.MustCompile(pattern).MatchString
		if r, ok := typed.(repairer); ok && valid(r.Repair()) {
			want += "; the nearest is " + text.Show(r.Repair())
		}
		if !valid(word) {
			d.fail(w, text.Show(word)+" is not "+want)
		}
	}
	return word
}

// fieldsOf returns the types of a struct's fields, by the names that they are written under.
func fieldsOf(t reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			fields[name] = field.Type
		}
	}
	return fields
}

// IsOptionalRule reports whether a rule is off unless the config names it.
func IsOptionalRule(name string) bool {
	t := fieldsOf(reflect.TypeFor[Rules]())[name]
	return t != nil && t.Kind() == reflect.Pointer
}
