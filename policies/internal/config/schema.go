package config

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Schema is the part of JSON Schema that describes a config.
type Schema struct {
	Type                 []string           `json:"type,omitempty"`
	Description          string             `json:"description,omitempty"`
	Pattern              string             `json:"pattern,omitempty"`
	Enum                 []any              `json:"enum,omitempty"`
	Items                *Schema            `json:"items,omitempty"`
	MinItems             int                `json:"minItems,omitempty"`
	MaxItems             *int               `json:"maxItems,omitempty"`
	MinProperties        int                `json:"minProperties,omitempty"`
	Properties           map[string]*Schema `json:"properties,omitempty"`
	AdditionalProperties any                `json:"additionalProperties,omitempty"`
	Required             []string           `json:"required,omitempty"`
	AnyOf                []*Schema          `json:"anyOf,omitempty"`
}

// JSONSchema describes what Decode accepts, from the same types.
func JSONSchema() *Schema {
	s := schemaOf(reflect.TypeFor[Config]())
	s.Properties["defaults"].Properties["rules"].Properties["childIdentity"].Properties["children"].MaxItems = new(int)
	policy := s.Properties["policies"].AdditionalProperties.(*Schema)
	policy.Type = append(policy.Type, "null")
	policy.Properties["match"].Items.MinProperties = 1
	policy.AnyOf = []*Schema{
		{Required: []string{"match"}, Properties: map[string]*Schema{"match": {MinItems: 1}}},
		{Required: []string{"preset"}, Properties: map[string]*Schema{"match": {MinItems: 1}}},
		{Required: []string{"enabled"}, Properties: map[string]*Schema{"enabled": {Enum: []any{false}}}},
	}
	return s
}

func schemaOf(t reflect.Type) *Schema {
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem())
	case reflect.Bool:
		return &Schema{Type: []string{"boolean"}}
	case reflect.Slice:
		return &Schema{Type: []string{"array"}, Items: schemaOf(t.Elem())}
	case reflect.Map:
		return &Schema{Type: []string{"object"}, AdditionalProperties: schemaOf(t.Elem())}
	case reflect.Struct:
		return structSchema(t)
	default:
	}
	s := &Schema{Type: []string{"string"}}
	switch typed := reflect.Zero(t).Interface().(type) {
	case enum:
		s.Pattern, s.Description = anyCase(typed.Values()), "one of "+strings.Join(typed.Values(), ", ")
	case formatted:
		s.Pattern, s.Description = typed.Format()
	}
	return s
}

func structSchema(t reflect.Type) *Schema {
	s := &Schema{Type: []string{"object"}, AdditionalProperties: false, Properties: map[string]*Schema{}}
	for name, field := range fieldsOf(t) {
		property := schemaOf(field.Type)
		switch {
		case field.Tag.Get("required") != "":
			s.Required = append(s.Required, name)
			if property.Items != nil {
				property.MinItems = 1
			}
		case field.Type.Kind() != reflect.Pointer:
			property.Type = append(property.Type, "null")
		}
		s.Properties[name] = property
	}
	slices.Sort(s.Required)
	return s
}

// anyCase spells out both cases, since editors' validators know no (?i).
func anyCase(values []string) string {
	var pattern strings.Builder
	for _, r := range strings.Join(values, "|") {
		switch {
		case unicode.IsLetter(r):
			pattern.WriteString("[" + string(unicode.ToUpper(r)) + string(unicode.ToLower(r)) + "]")
		case r == '|':
			pattern.WriteRune(r)
		default:
			pattern.WriteString(regexp.QuoteMeta(string(r)))
		}
	}
	return "^(" + pattern.String() + ")$"
}
