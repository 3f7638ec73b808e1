package retrofit

import (
	"maps"
	"slices"

	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/injected"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/summary"
)

// Past says what is known of a CRD that is not retrofitted now.
type Past int

// With an UnknownPast, only what is plainly Statute's counts as left over.
const (
	UnknownPast Past = iota
	WasRetrofitted
)

// Leftovers finds Statute's fields in the objects of a CRD that is no longer retrofitted.
type Leftovers struct {
	Version summary.Version
	Past    Past
	// FollowsRule is true if stampFrom fills status.observedGeneration.
	FollowsRule bool
}

// Possible reports whether the schema can hold any.
func (l Leftovers) Possible() bool {
	return l.Version.StatusSubresource && (l.Past == WasRetrofitted || l.Version.Observed.Exists() || l.Version.Retrofit.Room.Exists)
}

// In returns what takes them out of a stored object.
func (l Leftovers) In(object map[string]any) []jsonmap.Assignment {
	stored := jsonmap.Map(object, "status")
	cleaned := withoutInjected(unmerged(object, object), l.Version.Retrofit)
	if l.isStranded(object) {
		delete(cleaned, observedField)
	}
	edits := assignments(fieldpath.At("status"), stored, cleaned)
	suspect := edits != nil || l.Past == WasRetrofitted && stored != nil && l.Version.Initial == nil
	if suspect && jsonmap.IsEmpty(cleaned) && (len(clientsOf(object)) == 0 || len(cleaned) < l.Version.Retrofit.MinFields) {
		// The default alone brought this status into being.
		return []jsonmap.Assignment{{At: fieldpath.At("status")}}
	}
	return edits
}

func (l Leftovers) isStranded(object map[string]any) bool {
	observed, isInteger := observedOf(object).(int64)
	isStatutes := observed == waitingGeneration || observed >= 1 && l.Past == WasRetrofitted && !l.FollowsRule
	return isInteger && isStatutes && !hasClientsObserved(object) && !l.Version.ObservedDefaultsTo(observed)
}

// Reapplied is an applier's part of a status, without Statute's condition.
type Reapplied struct {
	Manager string
	Status  map[string]any
}

// Reapply is for Statute's condition in a list that a client owns as a whole, and may keep sending back. Whoever
// patched that list would come to own it, and the client's next apply would conflict. So it is applied in the client's name.
func (l Leftovers) Reapply(object map[string]any) *Reapplied {
	conditions := jsonmap.List(object, "status", listField)
	applier, isApplied := applierOfList(object)
	if !isApplied || !slices.ContainsFunc(conditions, injected.Is) {
		return nil
	}
	owned := without(jsonmap.Map(object, "status"))
	maps.DeleteFunc(owned, func(name string, _ any) bool { return !applier.Owns("status", name) })
	owned[listField] = injected.Without(conditions)
	return &Reapplied{Manager: applier.Manager, Status: owned}
}
