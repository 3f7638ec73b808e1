// Package managed reads metadata.managedFields.
package managed

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// Owner is one manager, with the fields that it owns.
type Owner struct {
	metav1.ManagedFieldsEntry
	// Index is its place in the list.
	Index int

	fields *fieldpath.Set
}

// Owners leaves out an item whose fields cannot be read, as the API server does.
func Owners(all []metav1.ManagedFieldsEntry) []Owner {
	var owners []Owner
	for i, item := range all {
		fields := fieldpath.NewSet()
		if item.FieldsV1 != nil && fields.FromJSON(strings.NewReader(item.FieldsV1.GetRawString())) == nil {
			owners = append(owners, Owner{item, i, fields})
		}
	}
	return owners
}

// Applies is true for a manager that uses server-side apply.
func (o Owner) Applies() bool { return o.Operation == metav1.ManagedFieldsOperationApply }

// Owns reports whether it owns a field, or any part of it. Each step is a name or an Item.
func (o Owner) Owns(path ...any) bool {
	return o.fields.Has(fieldpath.MakePathOrDie(path...)) || !o.below(path).Empty()
}

// OwnsWhole reports whether it owns a field as one value, as it does an atomic list.
func (o Owner) OwnsWhole(path ...any) bool { return o.Owns(path...) && o.below(path).Empty() }

func (o Owner) below(path []any) *fieldpath.Set {
	fields := o.fields
	for _, step := range fieldpath.MakePathOrDie(path...) {
		fields = fields.WithPrefix(step)
	}
	return fields
}

// Item is the step to the item of a map list whose key has a value.
func Item(key, value string) fieldpath.PathElement {
	return fieldpath.PathElement{Key: fieldpath.KeyByFields(key, value)}
}
