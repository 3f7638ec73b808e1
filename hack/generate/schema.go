package main

import (
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"github.com/statute-dev/statute/internal/config"
)

// configSchema describes what config.Parse accepts, from the same types.
func configSchema() *jsonschema.Schema {
	reflector := jsonschema.Reflector{Anonymous: true, DoNotReference: true, RequiredFromJSONSchemaTags: true, Mapper: textSchema}
	s := reflector.Reflect(&config.File{})
	s.Version = ""
	at := func(s *jsonschema.Schema, path ...string) *jsonschema.Schema {
		for _, name := range path {
			s = s.Properties.Value(name)
		}
		return s
	}
	at(s, "defaults", "rules", "childIdentity", "children").MaxItems = new(uint64(0))
	at(s, "exceptions").AdditionalProperties.AnyOf = unlessDisabled("reason")
	policy := at(s, "policies").AdditionalProperties
	policy.AnyOf = unlessDisabled("match", "preset")
	at(policy, "match").Items.MinProperties = new(uint64(1))
	row := at(at(s, "dialects").AdditionalProperties, "rows").Items
	for _, list := range []string{"conditions", "is", "reasons"} {
		// YAML reads a bare True or 3 as no string.
		words := at(row, list).Items
		words.Type, words.Extras = "", map[string]any{"type": []string{"string", "boolean", "number"}}
	}
	allowNull(s)
	return s
}

// unlessDisabled requires one of some fields, or enabled: false.
func unlessDisabled(fields ...string) []*jsonschema.Schema {
	disabled := &jsonschema.Schema{Required: []string{"enabled"}, Properties: jsonschema.NewProperties()}
	disabled.Properties.Set("enabled", &jsonschema.Schema{Enum: []any{false}})
	ways := []*jsonschema.Schema{disabled}
	for _, field := range fields {
		ways = append(ways, &jsonschema.Schema{Required: []string{field}})
	}
	return ways
}

// allowNull lets Helm's null stand for each field that is neither required nor an optional rule.
func allowNull(s *jsonschema.Schema) {
	below := map[*jsonschema.Schema]bool{s.Items: false, s.AdditionalProperties: true}
	if s.Properties != nil {
		for name, field := range s.Properties.FromOldest() {
			below[field] = !slices.Contains(s.Required, name) && !config.IsOptionalRule(name)
		}
	}
	for field, nullable := range below {
		if field == nil || field.Type == "" {
			continue
		}
		allowNull(field)
		if nullable {
			field.Extras = map[string]any{"type": []string{field.Type, "null"}}
			field.Type = ""
		}
	}
}

func textSchema(t reflect.Type) *jsonschema.Schema {
	s := &jsonschema.Schema{Type: "string"}
	switch typed := reflect.New(t).Interface().(type) {
	case config.Enum:
		s.Pattern, s.Description = anyCase(typed.Values()), "one of "+strings.Join(typed.Values(), ", ")
	case config.Formatted:
		s.Pattern, s.Description = typed.Format()
	default:
		return nil
	}
	return s
}

var letter = regexp.MustCompile(`[A-Za-z]`)

// anyCase spells out both cases, since editors' validators know no (?i).
func anyCase(values []string) string {
	pattern := strings.ReplaceAll(strings.Join(values, "|"), ".", `\.`)
	return "^(" + letter.ReplaceAllStringFunc(pattern, func(one string) string {
		return "[" + strings.ToUpper(one) + strings.ToLower(one) + "]"
	}) + ")$"
}
