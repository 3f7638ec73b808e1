package shape

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

var (
	wholeSelf   = regexp.MustCompile(`\b(self|oldSelf)\b\s*([^.\s]|$)`)
	wholeStatus = regexp.MustCompile(`\.\??status\b\s*([^.)\s]|$)`)
	anyStatus   = regexp.MustCompile(`\bstatus\b`)
)

func slotObstacle(root, status schema) string {
	_, declared := status.Properties[GenerationField]
	switch slot := slotIn(status); {
	case slot.Type == StringSlot:
		return "its slot is a string"
	case slot.Exists():
		return ""
	case declared:
		return "its observedGeneration is not a number"
	case status.Type != "object" || status.AdditionalProperties != nil:
		return "status is not an object with named fields"
	case status.MaxProperties != nil || len(status.Enum) > 0:
		return "the number of fields in status is limited"
	case anyRule(status, wholeSelf) || anyRule(root, wholeStatus):
		return "a validation rule reads status as a whole"
	}
	return ""
}

func placeholderObstacle(root, status schema, initial map[string]any) string {
	slot := status.Properties[GenerationField]
	lacking := func(name string) bool { return name == GenerationField || initial[name] == nil }
	switch {
	case status.Type != "object" && status.Type != "":
		return "status is not an object"
	case slices.ContainsFunc(status.Required, lacking) || status.MinProperties != nil:
		return "status has required fields"
	case slot.Minimum != nil && (*slot.Minimum > 0 || *slot.Minimum == 0 && slot.ExclusiveMinimum):
		return "its slot has a minimum"
	case restricted(slot) || statedDefault(slot) == int64(1):
		return "its slot does not take 0"
	case len(status.XValidations)+len(status.Enum) > 0 || status.MaxProperties != nil || len(junctors(status)) > 0:
		return "status has validation rules"
	case anyRule(root, anyStatus) || slices.ContainsFunc(junctors(root), mentionsStatus):
		return "a validation rule mentions status"
	}
	return ""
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

func mentionsStatus(s schema) bool {
	text, _ := json.Marshal(s)
	return strings.Contains(string(text), `"status"`)
}
