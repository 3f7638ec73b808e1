package summary

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/json"

	"github.com/statute-dev/statute/internal/fieldpath"
)

// Field is what a schema says about a path that a rule asked for.
type Field struct {
	// Declared is false for a field that is only preserved as unknown.
	Declared bool
	IsText   bool
	// Defaults are the values that the API server may fill in.
	Defaults []any
}

// CanHold reports whether an asked-for path survives pruning.
func (v Version) CanHold(path fieldpath.Path) bool {
	for i := range path {
		if slices.Contains(v.open, path[:i].String()) {
			return true
		}
	}
	return v.Fields[path.String()].Declared
}

func (v *Version) readFields(root schema, paths []fieldpath.Path) {
	for _, path := range paths {
		if field, ok := fieldAt(root, path); ok {
			if v.Fields == nil {
				v.Fields = map[string]Field{}
			}
			v.Fields[path.String()] = field
		}
		if prefix, ok := openAt(root, path); ok && !slices.Contains(v.open, prefix) {
			v.open = append(v.open, prefix)
		}
	}
}

func child(s schema, step string) (schema, bool) {
	if step == fieldpath.Each && s.Items != nil && s.Items.Schema != nil {
		return itemOf(s), true
	}
	next, declared := s.Properties[step]
	return next, declared
}

// fieldAt also looks into the defaults of the field's parents.
func fieldAt(s schema, path fieldpath.Path) (Field, bool) {
	var field Field
	for i, step := range path {
		s, field.Declared = child(s, step)
		if !field.Declared {
			break
		}
		field.IsText = s.Type == "string" && i == len(path)-1
		if value := path[i+1:].Get(statedDefault(s)); value != nil {
			field.Defaults = append(field.Defaults, value)
		}
	}
	return field, field.Declared || field.Defaults != nil
}

// openAt returns the place where a path leaves the schema, if unknown fields are kept there.
func openAt(s schema, path fieldpath.Path) (string, bool) {
	for i, step := range path {
		next, declared := child(s, step)
		if !declared {
			return path[:i].String(), preserves(s) || s.AdditionalProperties != nil
		}
		s = next
	}
	return "", false
}

func statedDefault(s schema) any {
	var value any
	if s.Default == nil || json.Unmarshal(s.Default.Raw, &value) != nil {
		return nil
	}
	return value
}

// defaultOf is a schema's default, with those of its fields filled in.
func defaultOf(s schema) any {
	value := statedDefault(s)
	if fields, ok := value.(map[string]any); ok {
		for name, field := range s.Properties {
			if _, given := fields[name]; !given && field.Default != nil {
				fields[name] = defaultOf(field)
			}
		}
	}
	return value
}

func noncesIn(parent schema, at string) (paths []string) {
	for name, field := range parent.Properties {
		if field.Type == "integer" && strings.HasSuffix(name, "Nonce") {
			paths = append(paths, at+"."+name)
		}
		if field.Properties != nil {
			paths = append(paths, noncesIn(field, at+"."+name)...)
		}
	}
	slices.Sort(paths)
	return paths
}
