package kind

import (
	"bytes"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Writes has the times of an object's latest writes, as far as managedFields shows them.
type Writes struct{ Spec, Status, Other time.Time }

// WritesOf goes by the subresource, or for a CRD without one by the fields that a manager owns.
func WritesOf(o metav1.Object) Writes {
	var w Writes
	for _, entry := range o.GetManagedFields() {
		owns := func(field string) bool {
			return entry.FieldsV1 != nil && bytes.Contains(entry.FieldsV1.GetRawBytes(), []byte(`"f:`+field+`":{`))
		}
		latest := &w.Other
		switch {
		case entry.Subresource == "status":
			latest = &w.Status
		case owns("spec"):
			latest = &w.Spec
		case owns("status"):
			latest = &w.Status
		}
		if entry.Time != nil && entry.Time.After(*latest) {
			*latest = entry.Time.Time
		}
	}
	return w
}

// SpecChanged returns when spec last changed, if managedFields proves that. Removing a field
// changes no time there, so the one change of generation 2 must have a time of its own.
func SpecChanged(o metav1.Object) (at time.Time, isKnown bool) {
	at = WritesOf(o).Spec
	return at, o.GetGeneration() == 2 && at.After(o.GetCreationTimestamp().Time)
}
