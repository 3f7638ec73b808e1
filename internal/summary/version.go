// Package summary reduces a CRD to what the rules need. A schema can take a
// megabyte, and its shape a few hundred bytes.
package summary

import (
	"slices"
	"strconv"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/fieldpath"
)

// Version is the shape of one version's schema.
type Version struct {
	Name string
	// Known is false for a resource without a CRD.
	Known           bool
	Served, Storage bool
	StatusDeclared  bool
	// Reports is true if that status can hold something.
	Reports           bool
	StatusSubresource bool
	// OpenStatus is true if status, or the items of one of its lists, keep fields that they do not declare.
	OpenStatus bool

	Observed ObservedField
	// ObservedDefaults are the values that the API server may fill status.observedGeneration with.
	ObservedDefaults []any
	Lists            []List
	// Erasable is true if a write through another version drops every generation.
	Erasable bool
	// ReportsByReady is nil if the schema does not show whether the controller has a Ready condition.
	ReportsByReady *bool
	// Initial is the status of a new object, or nil if it has none.
	Initial map[string]any
	Health  health.Schema

	Retrofit Retrofit

	// Fields has the asked-for paths that the schema declares, by dotted path.
	Fields map[string]Field
	// Nonces are the paths of the counters in spec that are named so. Raising one asks for something once.
	Nonces []string
	// open has the prefixes of asked-for paths below which unknown fields are kept.
	open []string
}

// HasGenerationField reports whether the CRD's author gave it a place for a generation.
func (v Version) HasGenerationField() bool {
	return v.DeclaresObserved() || slices.ContainsFunc(v.Lists, func(l List) bool { return l.Observed.Exists() })
}

// IsSchemaless reports whether status can hold a generation only because it keeps unknown fields.
func (v Version) IsSchemaless() bool {
	return v.Observed.Implicit && !slices.ContainsFunc(v.Lists, func(l List) bool { return l.Observed.Exists() && !l.Observed.Implicit })
}

// DeclaresObserved reports whether there is a status.observedGeneration that the retrofit did not add.
func (v Version) DeclaresObserved() bool { return v.Observed.Exists() && !v.Retrofit.Added.Observed }

// ObservedDefaultsTo reports whether the API server may fill status.observedGeneration with a number.
func (v Version) ObservedDefaultsTo(number int64) bool {
	return slices.ContainsFunc(v.ObservedDefaults, func(value any) bool {
		return value == number || value == strconv.FormatInt(number, 10)
	})
}

// StartsAtZero reports whether a status.observedGeneration of 0 stands for "not reported yet".
func (v Version) StartsAtZero() bool { return v.ObservedDefaultsTo(0) || v.Retrofit.IsRecorded }

type schema = apiextensionsv1.JSONSchemaProps

// Of reads each version, with the fields at the given paths.
func Of(definitions []apiextensionsv1.CustomResourceDefinitionVersion, paths []fieldpath.Path) []Version {
	var versions []Version
	for _, definition := range definitions {
		versions = append(versions, read(definition, paths))
	}
	erasable := slices.ContainsFunc(versions, func(v Version) bool { return v.InUse() && !v.HasGenerationField() })
	storage := slices.IndexFunc(versions, func(v Version) bool { return v.Storage })
	for i := range versions {
		versions[i].Erasable = erasable
		if storage >= 0 {
			versions[i].keptBy(versions[storage])
		}
	}
	shareAdditions(versions)
	return versions
}

// InUse reports whether objects are written or stored in this version.
func (v Version) InUse() bool { return v.Served || v.Storage }

// keptBy withdraws the observedGeneration fields that storage prunes. A value in one would give every identical write a new resourceVersion.
func (v *Version) keptBy(storage Version) {
	v.Observed.Writable = v.Observed.Writable && storage.Observed.Writable && storage.Observed.Type == v.Observed.Type
	for i, l := range v.Lists {
		v.Lists[i].Observed.Writable = l.Observed.Writable && slices.ContainsFunc(storage.Lists, func(stored List) bool {
			return stored.Observed.Writable && stored.Observed.Type == l.Observed.Type && slices.Equal(stored.Path, l.Path)
		})
	}
}

func read(definition apiextensionsv1.CustomResourceDefinitionVersion, paths []fieldpath.Path) Version {
	v := Version{
		Name:              definition.Name,
		Known:             true,
		Served:            definition.Served,
		Storage:           definition.Storage,
		StatusSubresource: definition.Subresources != nil && definition.Subresources.Status != nil,
	}
	if definition.Schema == nil || definition.Schema.OpenAPIV3Schema == nil {
		return v
	}
	root := *definition.Schema.OpenAPIV3Schema
	status, declared := root.Properties["status"]
	if !declared {
		status.XPreserveUnknownFields = root.XPreserveUnknownFields
	}
	observed, _ := fieldAt(root, fieldpath.Path{"status", GenerationField})
	v.StatusDeclared = declared
	v.OpenStatus = isOpen(status)
	v.Reports = declared && (len(status.Properties) > 0 || status.Type != "object" || v.OpenStatus)
	v.Observed = observedFieldIn(status)
	v.ObservedDefaults = observed.Defaults
	authored := authors(status)
	v.Lists = conditionLists(authored)
	v.ReportsByReady = reportsByReady(authored, definition.AdditionalPrinterColumns)
	v.Initial, _ = defaultOf(status).(map[string]any)
	if declared {
		v.Retrofit = retrofitOf(root, authored)
	}
	v.Health = health.SchemaOf(authored, definition.AdditionalPrinterColumns)
	v.readFields(root, slices.Concat(paths, v.Health.Reads))
	v.Nonces = noncesIn(root.Properties["spec"], "spec")
	return v
}
