package summary

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/statute-dev/statute/internal/text"
)

var (
	wholeSelf   = regexp.MustCompile(`\b(self|oldSelf)\b\s*([^.\s]|$)`)
	wholeStatus = regexp.MustCompile(`\.\??status\b\s*([^.)\s]|$)`)
	anyStatus   = regexp.MustCompile(`\bstatus\b`)
	transition  = regexp.MustCompile(`\boldSelf\b`)
)

func observedObstacle(root, status schema) string {
	_, declared := status.Properties[GenerationField]
	switch field := observedFieldIn(status); {
	case field.TakesString:
		return "status.observedGeneration can be a string"
	case field.Exists():
		return ""
	case declared:
		return "status.observedGeneration is not a number"
	}
	return fieldObstacle(root, status)
}

// fieldObstacle is about adding a field to status.
func fieldObstacle(root, status schema) string {
	switch {
	case status.Type != "object" || status.AdditionalProperties != nil:
		return "status is not an object with named fields"
	case len(status.Properties) == 0:
		return "status has no fields, so no controller can report in it"
	}
	return wholeObstacle(root, status)
}

// wholeObstacle is about filling one.
func wholeObstacle(root, status schema) string {
	switch {
	case status.MaxProperties != nil || len(status.Enum) > 0:
		return "the number of fields in status is limited"
	case anyRule(status, wholeSelf) || anyRule(root, wholeStatus):
		return "a validation rule reads status as a whole"
	}
	return ""
}

func zeroObstacle(status schema) string {
	switch field := status.Properties[GenerationField]; {
	case field.Minimum != nil && (*field.Minimum > 0 || *field.Minimum == 0 && field.ExclusiveMinimum):
		return "status.observedGeneration has a minimum"
	case restricted(field) || statedDefault(field) == int64(1):
		return "status.observedGeneration does not take 0"
	}
	return ""
}

// defaultObstacle is about a default that has the author's fields, the required lists and one field more.
func (r Retrofit) defaultObstacle(root, status schema, initial map[string]any) string {
	for _, name := range status.Required {
		if initial[name] == nil && name != GenerationField && !slices.Contains(r.RequiredLists, name) {
			return "status." + text.Plain(name) + " is required"
		}
	}
	for _, name := range slices.Sorted(maps.Keys(status.Properties)) {
		field := status.Properties[name]
		woken := !r.HasDefault && (field.Default != nil || name == GenerationField) || slices.Contains(r.RequiredLists, name)
		if woken && hasTransitionRule(field) {
			return "a default would bring status." + text.Plain(name) + " into being, and with it a validation rule on oldSelf"
		}
	}
	switch {
	case status.Type != "object" && status.Type != "":
		return "status is not an object"
	case r.MinFields > len(initial)+len(r.RequiredLists)+1:
		return "status must have " + strconv.Itoa(r.MinFields) + " fields"
	case len(status.XValidations)+len(status.Enum) > 0 || status.MaxProperties != nil || len(junctors(status)) > 0:
		return "status has validation rules"
	case anyRule(root, anyStatus) || slices.ContainsFunc(junctors(root), mentions("status")):
		return "a validation rule mentions status"
	}
	return ""
}

func canBeEmptyList(field schema) bool {
	hasMinimum := field.MinItems != nil && *field.MinItems > 0
	return field.Type == "array" && !hasMinimum && len(field.XValidations)+len(field.Enum)+len(junctors(field)) == 0
}

func hasTransitionRule(s schema) bool {
	below := slices.Collect(maps.Values(s.Properties))
	if s.Items != nil && s.Items.Schema != nil && s.Default != nil {
		below = append(below, *s.Items.Schema)
	}
	if s.AdditionalProperties != nil && s.AdditionalProperties.Schema != nil {
		below = append(below, *s.AdditionalProperties.Schema)
	}
	return anyRule(s, transition) || slices.ContainsFunc(below, hasTransitionRule)
}

func anyRule(s schema, pattern *regexp.Regexp) bool {
	return slices.ContainsFunc(s.XValidations, func(r apiextensionsv1.ValidationRule) bool { return pattern.MatchString(r.Rule) })
}

func junctors(s schema) []schema {
	all := slices.Concat(s.AllOf, s.AnyOf, s.OneOf)
	if s.Not != nil {
		all = append(all, *s.Not)
	}
	return all
}

func mentions(field string) func(schema) bool {
	return func(s schema) bool {
		text, _ := json.Marshal(s)
		return strings.Contains(string(text), strconv.Quote(field))
	}
}
