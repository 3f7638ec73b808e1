package summary

import (
	"maps"
	"slices"
)

// Retrofit says what the retrofit has added to a version, and what its author's schema leaves room for.
type Retrofit struct {
	Added Additions
	// IsRecorded is true if any version of the CRD has a record of added fields, and FieldAdded if any has an added observedGeneration field.
	// What is stored through one version is read through the others.
	IsRecorded, FieldAdded bool
	// OnlyInjectedConditions is true if each version's list was added, so that the controller's would have been pruned.
	OnlyInjectedConditions bool

	// FieldDefault is the default of the author's own observedGeneration field, and InitialObserved what the author's default of status has in it.
	FieldDefault, InitialObserved any
	// HasDefault is true if the author gave status a default.
	HasDefault bool
	// DefaultsConditions is true if that has conditions.
	DefaultsConditions bool
	// Required are the fields that a status must have, and RequiredLists the lists that its default still needs.
	Required, RequiredLists []string
	// MinFields is how many fields a status must have.
	MinFields int

	// Each of these says why a part could make the CRD or a write invalid, if it could.
	NoField, NoZero, NoDefault string
	Room                       Room
}

// authors returns the schema of status without the fields that were added.
func authors(status schema) schema {
	_, added := CutRecord(status.Title)
	status.Properties = maps.Clone(status.Properties)
	for _, name := range added.InProperties() {
		delete(status.Properties, name)
	}
	return status
}

func retrofitOf(root, status schema) Retrofit {
	_, added := CutRecord(status.Title)
	initial, hasDefault := statedDefault(status).(map[string]any)
	for _, name := range added.InDefault() {
		delete(initial, name)
	}
	r := Retrofit{
		Added:           added,
		FieldDefault:    statedDefault(status.Properties[GenerationField]),
		InitialObserved: initial[GenerationField],
		HasDefault:      hasDefault && !added.Default,
		NoField:         observedObstacle(root, status),
		NoZero:          zeroObstacle(status),
		Required:        status.Required,
		Room:            roomIn(root, status),
	}
	r.DefaultsConditions = initial[ConditionsField] != nil || status.Properties[ConditionsField].Default != nil
	if status.MinProperties != nil {
		r.MinFields = int(*status.MinProperties)
	}
	for _, name := range status.Required {
		if initial[name] == nil && canBeEmptyList(status.Properties[name]) {
			r.RequiredLists = append(r.RequiredLists, name)
		}
	}
	r.NoDefault = r.defaultObstacle(root, status, initial)
	return r
}

// shareAdditions tells each version what the others have.
func shareAdditions(versions []Version) {
	marked := slices.ContainsFunc(versions, func(v Version) bool { return v.Retrofit.Added.Any() })
	fieldAdded := slices.ContainsFunc(versions, func(v Version) bool { return v.Retrofit.Added.Observed })
	hasControllersList := slices.ContainsFunc(versions, func(v Version) bool { return v.InUse() && v.Retrofit.Room.Exists })
	for i := range versions {
		for _, other := range versions {
			if other.InUse() && other.StatusDeclared {
				versions[i].Retrofit.Room.narrow(other.Retrofit.Room)
			}
		}
		versions[i].Retrofit.OnlyInjectedConditions = versions[i].Retrofit.Added.Conditions && !hasControllersList
		versions[i].Retrofit.IsRecorded = marked
		versions[i].Retrofit.FieldAdded = fieldAdded
	}
}

// Plan is what one version gets while the retrofit is on.
type Plan struct {
	Additions Additions
	// LeftOut says why the plan lacks a part, if it does.
	LeftOut string
}
