package retrofit

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/managed"
	"github.com/statute-dev/statute/internal/status"
)

// clientsOf lists the managers other than Statute that own some of the status. Nobody owns what a default or admission has set.
func clientsOf(object map[string]any) []managed.Owner {
	all := managed.Owners((&unstructured.Unstructured{Object: object}).GetManagedFields())
	return slices.DeleteFunc(all, func(o managed.Owner) bool { return status.IsStatutes(o.Manager) || !o.Owns("status") })
}

func clientsOwning(object map[string]any, path ...any) []managed.Owner {
	return slices.DeleteFunc(clientsOf(object), func(o managed.Owner) bool { return !o.Owns(path...) })
}

// hasClientsObserved reports whether some client has written the stored status.observedGeneration, as far as the object shows.
func hasClientsObserved(object map[string]any) bool {
	if status.Number(observedOf(object)) < 1 {
		return hasNamedOwner(object)
	}
	return len(jsonmap.List(object, "metadata", "managedFields")) == 0 || len(clientsOwning(object, "status", observedField)) > 0
}

// hasNamedOwner is true if that client is known. The API server gives an object that has lost its managedFields one manager for all that it holds.
func hasNamedOwner(object map[string]any) bool {
	return slices.ContainsFunc(clientsOwning(object, "status", observedField), func(o managed.Owner) bool { return o.Manager != "before-first-apply" })
}

func hasClientsList(object map[string]any) bool {
	return len(clientsOwning(object, "status", listField)) > 0
}

// applierOfList returns the client that owns status.conditions as a whole by server-side apply, if one does.
func applierOfList(object map[string]any) (managed.Owner, bool) {
	for _, o := range clientsOf(object) {
		if o.Applies() && o.OwnsWhole("status", listField) {
			return o, true
		}
	}
	return managed.Owner{}, false
}

// disownObserved takes back each claim on a status.observedGeneration that Statute replaces. The next write would otherwise take it for the client's.
func disownObserved(object map[string]any) []jsonmap.Assignment {
	var edits []jsonmap.Assignment
	for _, o := range clientsOwning(object, "status", observedField) {
		at := fieldpath.At("metadata", "managedFields").Index(o.Index).Key("fieldsV1").Key("f:status").Key("f:" + observedField)
		edits = append(edits, jsonmap.Assignment{At: at})
	}
	return edits
}

// LastVersion returns the apiVersion through which a client last wrote the status, or "" if the object does not say.
func LastVersion(object map[string]any) string {
	var latest metav1.ManagedFieldsEntry
	for _, o := range clientsOf(object) {
		if latest.Time == nil || o.Time != nil && !o.Time.Before(latest.Time) {
			latest = o.ManagedFieldsEntry
		}
	}
	return latest.APIVersion
}
