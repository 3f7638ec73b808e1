package kind

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/statute-dev/statute/internal/managed"
)

// Writes has the times of an object's latest writes, as far as managedFields shows them.
type Writes struct{ Spec, Status, Other time.Time }

// WritesOf goes by the subresource, or for a CRD without one by the fields that a manager owns.
func WritesOf(o metav1.Object) Writes {
	var w Writes
	for _, owner := range managed.Owners(o.GetManagedFields()) {
		latest := &w.Other
		switch {
		case owner.Subresource == "status":
			latest = &w.Status
		case owner.Owns("spec"):
			latest = &w.Spec
		case owner.Owns("status"):
			latest = &w.Status
		}
		if owner.Time != nil && owner.Time.After(*latest) {
			*latest = owner.Time.Time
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
