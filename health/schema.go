package health

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/statute-dev/statute/internal/fieldpath"
)

// Schema is what one version of a CRD shows about how its controller reports. Its zero value stands for an unknown CRD.
type Schema struct {
	// Reads are the declared fields that are read because of their names, or because a printer column shows them.
	Reads []fieldpath.Path

	headlineColumns, stateColumns []string
	conditionColumns              []string
	// counts are the keys of those such as readyReplicas.
	counts []string
	// states are the declared state fields, with the headlines first.
	states []stateField
}

type stateField struct {
	path string
	// words are those of its enum, or those that objects have.
	words []string
}

var (
	conditionColumn = regexp.MustCompile(`^\.?status\.conditions\[\?\(@\.type ?== ?["']([^"']+)["']\)\]\.status$`)
	fieldColumn     = regexp.MustCompile(`^\.?(status(?:\.\w+){1,2})$`)
	stateColumnName = regexp.MustCompile(`(?i)(phase|state|status|health)$`)
	proseField      = regexp.MustCompile(`(?i)(message|reason|description|error)$`)
)

// SchemaOf reads the schema of status, and the printer columns.
func SchemaOf(status apiextensionsv1.JSONSchemaProps, columns []apiextensionsv1.CustomResourceColumnDefinition) (s Schema) {
	for _, column := range columns {
		s.addColumn(column)
	}
	for _, key := range slices.Sorted(maps.Keys(status.Properties)) {
		property := status.Properties[key]
		s.addField(fieldpath.Path{"status", key}, property)
		for _, inner := range slices.Sorted(maps.Keys(property.Properties)) {
			s.addField(fieldpath.Path{"status", key, inner}, property.Properties[inner])
		}
	}
	return s
}

func (s *Schema) addColumn(column apiextensionsv1.CustomResourceColumnDefinition) {
	if match := conditionColumn.FindStringSubmatch(column.JSONPath); match != nil {
		s.conditionColumns = append(s.conditionColumns, match[1])
	}
	match := fieldColumn.FindStringSubmatch(column.JSONPath)
	if match == nil || !stateColumnName.MatchString(column.Name) || proseField.MatchString(match[1]) {
		return
	}
	s.Reads = append(s.Reads, fieldpath.Parse(match[1]))
	if isStateWord(strings.ToLower(column.Name)) {
		s.headlineColumns = append(s.headlineColumns, match[1])
	} else {
		s.stateColumns = append(s.stateColumns, match[1])
	}
}

func (s *Schema) addField(path fieldpath.Path, property apiextensionsv1.JSONSchemaProps) {
	state, key := stateField{path: path.String()}, path[len(path)-1]
	for _, choice := range property.Enum {
		var word string
		if json.Unmarshal(choice.Raw, &word) == nil && word != "" {
			state.words = append(state.words, word)
		}
	}

	switch isText := property.Type == "string"; {
	case isText && (isHeadline(path) || slices.Contains(s.headlineColumns, state.path)):
		s.states = slices.Insert(s.states, 0, state)
		s.Reads = append(s.Reads, path)
	case isText && (isState(path) || slices.Contains(s.stateColumns, state.path)):
		s.states = append(s.states, state)
		s.Reads = append(s.Reads, path)
	case isText && fractionName.MatchString(key) && property.Format == "" && !proseField.MatchString(key):
		s.Reads = append(s.Reads, path)
	case property.Type == "integer" && len(path) == 2 && boundsOf(key) != nil:
		s.counts = append(s.counts, key)
		s.Reads = append(append(s.Reads, path), boundsOf(key)...)
	}
}
