package retrofit

import (
	"cmp"
	"slices"

	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/injected"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/internal/summary"
)

const (
	observedField = summary.GenerationField
	// waitingGeneration is below every generation, so kstatus waits.
	waitingGeneration = int64(0)
)

func observedOf(object map[string]any) any { return jsonmap.Map(object, "status")[observedField] }

// Mutator keeps Statute's fields in the status of one version's objects.
type Mutator struct {
	Version summary.Version
	Reader  health.Reader
	// Fills is true if Statute copies a generation to status.observedGeneration, and Assumes if it does so for a status that gives none.
	Fills, Assumes bool
	// RuleSetsGenerations is true if the generations in conditions are stampFrom's, and not the controller's.
	RuleSetsGenerations bool
	// ReadsSpec is false if spec can hold nothing that health looks at, and so need not be decoded.
	ReadsSpec bool
}

// Mutator returns that of a version, whether or not it is retrofitted.
func (s Setup) Mutator(version string) Mutator {
	v, reader := s.Version(version), s.Health(version)
	canBeInSpec := func(p fieldpath.Path) bool { return p[0] == "spec" && v.CanHold(p) }
	return Mutator{
		Version:             v,
		Reader:              reader,
		Fills:               v.Observed.Writable && (v.Retrofit.FieldAdded || s.StampFromSetsStatus || s.Assumes(v)),
		Assumes:             s.Assumes(v),
		RuleSetsGenerations: s.StampFromAssumes,
		ReadsSpec:           v.OpenStatus || slices.ContainsFunc(reader.Paths(), canBeInSpec),
	}
}

// Mutates reports whether the status writes of a version are edited. That follows the stored schema, in every mode and namespace.
func Mutates(v summary.Version) bool {
	return v.Retrofit.IsRecorded && v.StatusSubresource && v.StatusDeclared
}

// Mutate returns what sets Statute's fields in a write to /status.
func (s Mutator) Mutate(c check.Request) []jsonmap.Assignment {
	written := jsonmap.Map(c.Object, "status")
	if written == nil {
		return nil
	}
	mutated := s.newStatusWrite(c).mutated()
	edits := assignments(fieldpath.At("status"), written, mutated)
	switch {
	case edits == nil || len(mutated) < s.Version.Retrofit.MinFields:
		return nil
	case jsonmap.Equal(mutated, c.Old["status"]):
		return append(edits, jsonmap.KeepManagedFields(c.Object, c.Old)...)
	case jsonmap.Equal(mutated[observedField], written[observedField]):
		return edits
	}
	return append(edits, disownObserved(c.Object)...)
}

// statusWrite is one write to /status, with Statute's own fields set apart.
type statusWrite struct {
	Mutator
	change     check.Request
	generation int64
	// given is status.observedGeneration as it was written, and theirs the rest without Statute's condition.
	given  any
	theirs map[string]any
	spec   any
}

func (s Mutator) newStatusWrite(c check.Request) statusWrite {
	w := statusWrite{Mutator: s, change: c, given: observedOf(c.Object), theirs: withoutInjected(unmerged(c.Object, c.Old), s.Version.Retrofit)}
	if s.ReadsSpec {
		w.spec = c.StoredSpec()
	}
	w.generation, _ = jsonmap.Map(c.Old, "metadata")["generation"].(int64)
	delete(w.theirs, observedField)
	// status.observedGeneration is put in or left out by hand.
	w.Reader.Observed = health.Observed{}
	w.Reader.SkipsAhead = true
	w.Reader.SkipsGenerations = s.RuleSetsGenerations && c.FieldManager == status.AssumeManager
	return w
}

// read goes by the stored spec and metadata, since a write to /status cannot change those.
func (w statusWrite) read(observed any) health.Result {
	fields := without(w.theirs)
	setOrDelete(fields, observedField, observed, observed != nil)
	return w.Reader.Read(map[string]any{"metadata": w.change.Old["metadata"], "spec": w.spec, "status": fields}).Lenient()
}

// mutated returns the status as it is to be stored. It decides in three steps:
//  1. A status.observedGeneration that the controller wrote stays.
//  2. If kstatus would miss the work or the failure, the injected condition says it.
//  3. Otherwise status.observedGeneration makes kstatus wait or pass.
func (w statusWrite) mutated() map[string]any {
	if !w.keepsControllersField() {
		return w.withStatutesField(w.read(nil))
	}
	result := w.read(w.given)
	conditionType := injected.Reconciling
	if isStalled(result) && status.Number(w.given) == float64(w.generation) {
		conditionType = injected.Stalled
	}
	fields := w.withCondition(result, conditionType)
	setOrDelete(fields, observedField, w.given, w.given != nil)
	return fields
}

// keepsControllersField is step 1.
func (w statusWrite) keepsControllersField() bool {
	if !w.isControllers() {
		return false
	}
	if !w.Fills && !w.Version.Retrofit.Added.Observed {
		return true
	}
	result := w.read(nil)
	return !w.givesWay(result) && !w.isSecondPass(result)
}

// withStatutesField is steps 2 and 3, for a status.observedGeneration that is Statute's to set.
func (w statusWrite) withStatutesField(result health.Result) map[string]any {
	conditionType := injected.Reconciling
	if isStalled(result) && w.Fills && !w.mayMislead(result) {
		conditionType = injected.Stalled
	}
	fields := w.withCondition(result, conditionType)
	observed := w.observed(result, jsonmap.List(fields, listField))
	setOrDelete(fields, observedField, observed, observed != nil)
	return fields
}

// isSecondPass is true for Statute's own result. The API server can send a write twice.
func (w statusWrite) isSecondPass(result health.Result) bool {
	written := w.change.Object
	return w.Fills && !hasNamedOwner(written) && jsonmap.Equal(w.withStatutesField(result), written["status"])
}

// isControllers is also true for a default of the author's, unless Statute is to assume in its place.
func (w statusWrite) isControllers() bool {
	r := w.Version.Retrofit
	switch {
	case r.FieldDefault != nil && !w.Fills:
		return true
	case w.given == nil, jsonmap.Equal(w.given, r.FieldDefault):
		return false
	case w.Version.Observed.Implicit && w.given == waitingGeneration && r.InitialObserved == nil:
		// A controller without a schema sends back whatever it has read.
		return false
	}
	return !jsonmap.Equal(w.given, observedOf(w.change.Old)) || hasClientsObserved(w.change.Object) || jsonmap.Equal(w.given, r.InitialObserved)
}

// givesWay keeps a value that came back from a backup from sticking. The result is that of the status without it.
func (w statusWrite) givesWay(result health.Result) bool {
	r := w.Version.Retrofit
	mayBeStatutes := r.Added.Observed || w.Fills && jsonmap.Equal(w.given, observedOf(w.change.Old)) && !hasNamedOwner(w.change.Object)
	value := status.Number(w.given)
	isImpossible := (value < 1 || value > float64(w.generation)) && !jsonmap.Equal(w.given, r.InitialObserved)
	return mayBeStatutes && (isImpossible || result.State == health.Ready && (result.HasGeneration || w.Assumes))
}

// observed is step 3. It returns nil to leave the field out.
func (w statusWrite) observed(result health.Result, conditions []any) any {
	r := w.Version.Retrofit
	stored, _ := observedOf(w.change.Old).(int64)
	switch {
	case result.State == health.Silent:
		return w.keepWaiting()
	case result.State.IsUnfinished() && verdictOn(conditions) == kstatus.CurrentStatus:
		return w.keepWaiting()
	case result.State == health.Stale && w.Fills && stored >= 1 && stored < w.generation:
		return stored
	case result.State == health.Stale && w.Fills:
		return w.keepWaiting()
	case w.Fills && result.HasGeneration && !w.mayMislead(result):
		return w.generation
	case w.Assumes && w.mayAssume(result) && !w.mayMislead(result):
		return w.generation
	case w.Assumes && !w.mayMislead(result):
		return w.given
	case result.State.Passes() && w.Version.Observed.Writable && (len(w.theirs) < r.MinFields || slices.Contains(r.Required, observedField)):
		// The schema takes no status without it, and a 0 would hang readers.
		return w.generation
	}
	// The controller gives no generation, so readers are left where they were.
	return r.FieldDefault
}

// mayMislead is true where a controller may read its own field back, and skip an object in which that is current.
func (w statusWrite) mayMislead(result health.Result) bool {
	return w.Assumes && !w.Version.Retrofit.FieldAdded && result.State != health.Ready
}

// mayAssume is false for a patch of Statute's own, which shows nothing about the controller, unless there is nothing to doubt.
func (w statusWrite) mayAssume(result health.Result) bool {
	isSuspended := health.Suspension(map[string]any{"spec": w.spec}) != ""
	return !status.IsStatutes(w.change.FieldManager) || w.generation == 1 || w.given == nil || result.Regardless || isSuspended
}

// keepWaiting returns 0, or nil where that is not valid or cannot be told from the author's default.
func (s Mutator) keepWaiting() any {
	r := s.Version.Retrofit
	if !s.Version.Observed.Writable || s.Version.Observed.TakesString || r.NoZero != "" || r.InitialObserved == waitingGeneration {
		return r.FieldDefault
	}
	return cmp.Or(r.FieldDefault, any(waitingGeneration))
}
