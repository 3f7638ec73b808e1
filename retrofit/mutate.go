package retrofit

import (
	"cmp"
	"slices"

	"github.com/statute-dev/statute/internal/injected"

	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/internal/summary"
)

const (
	topField = summary.GenerationField
	// placeholder is below every generation, so kstatus waits.
	placeholder = int64(0)
)

func topOf(object map[string]any) any { return jsonmap.Map(object, "status")[topField] }

// Stamper keeps Statute's fields in the status of one version's objects.
type Stamper struct {
	Version summary.Version
	Reader  health.Reader
	// Fills is true if Statute copies a generation to the top level, and Assumes if it does so for a status that gives none.
	Fills, Assumes bool
	// RuleDates is true if the generations in conditions are stampFrom's, and not the controller's.
	RuleDates bool
	// ReadsSpec is false if spec can hold nothing that the reading looks at, and so need not be decoded.
	ReadsSpec bool
}

// Stamper returns that of a version, whether or not it is retrofitted.
func (s Setup) Stamper(version string) Stamper {
	v, reader := s.Version(version), s.Health(version)
	canBeInSpec := func(p fieldpath.Path) bool { return p[0] == "spec" && v.CanHold(p) }
	return Stamper{
		Version:   v,
		Reader:    reader,
		Fills:     v.Top.Writable && (v.Retrofit.SlotAdded || s.StampFromSetsStatus || s.Assumes(v)),
		Assumes:   s.Assumes(v),
		RuleDates: s.StampFromAssumes,
		ReadsSpec: v.OpenStatus || slices.ContainsFunc(reader.Paths(), canBeInSpec),
	}
}

// Mutates reports whether the status writes of a version are edited. That follows the stored schema, in every mode and namespace.
func Mutates(v summary.Version) bool {
	return v.Retrofit.Marked && v.StatusSubresource && v.StatusDeclared
}

// Stamp returns what sets Statute's fields in a write to /status.
func (s Stamper) Stamp(c check.Request) []jsonmap.Assignment {
	written := jsonmap.Map(c.Object, "status")
	if written == nil {
		return nil
	}
	stamped := s.newWrite(c).stamped()
	edits := assignments(fieldpath.At("status"), written, stamped)
	switch {
	case edits == nil || len(stamped) < s.Version.Retrofit.MinFields:
		return nil
	case jsonmap.Equal(stamped, c.Old["status"]):
		return append(edits, jsonmap.KeepManagedFields(c.Object, c.Old)...)
	case jsonmap.Equal(stamped[topField], written[topField]):
		return edits
	}
	return append(edits, disownTop(c.Object)...)
}

// write is one write to /status, with Statute's own fields set apart.
type write struct {
	Stamper
	change     check.Request
	generation int64
	// given is the top level as it was written, and theirs the rest without Statute's condition.
	given  any
	theirs map[string]any
	spec   any
}

func (s Stamper) newWrite(c check.Request) write {
	w := write{Stamper: s, change: c, given: topOf(c.Object), theirs: withoutOwn(unmerged(c.Object, c.Old), s.Version.Retrofit)}
	if s.ReadsSpec {
		w.spec = c.StoredSpec()
	}
	w.generation, _ = jsonmap.Map(c.Old, "metadata")["generation"].(int64)
	delete(w.theirs, topField)
	// The top level is put in or left out by hand.
	w.Reader.Top = health.Top{}
	w.Reader.SkipsAhead = true
	w.Reader.SkipsGenerations = s.RuleDates && c.FieldManager == status.AssumeManager
	return w
}

// read goes by the stored spec and metadata, since a write to /status cannot change those.
func (w write) read(top any) health.Reading {
	fields := without(w.theirs)
	setOrDelete(fields, topField, top, top != nil)
	return w.Reader.Read(map[string]any{"metadata": w.change.Old["metadata"], "spec": w.spec, "status": fields}).Lenient()
}

// stamped returns the status as it is to be stored. It decides in three steps:
//  1. A status.observedGeneration that the controller wrote stays.
//  2. If kstatus would miss the work or the failure, the injected condition says it.
//  3. Otherwise status.observedGeneration makes kstatus wait or pass.
func (w write) stamped() map[string]any {
	if !w.keepsControllersField() {
		return w.withStatutesField(w.read(nil))
	}
	reading := w.read(w.given)
	conditionType := injected.Reconciling
	if isStalled(reading) && status.Number(w.given) == float64(w.generation) {
		conditionType = injected.Stalled
	}
	fields := w.withCondition(reading, conditionType)
	setOrDelete(fields, topField, w.given, w.given != nil)
	return fields
}

// keepsControllersField is step 1.
func (w write) keepsControllersField() bool {
	if !w.isControllers() {
		return false
	}
	if !w.Fills && !w.Version.Retrofit.Added.Slot {
		return true
	}
	reading := w.read(nil)
	return !w.givesWay(reading) && !w.isSecondPass(reading)
}

// withStatutesField is steps 2 and 3, for a status.observedGeneration that is Statute's to set.
func (w write) withStatutesField(reading health.Reading) map[string]any {
	conditionType := injected.Reconciling
	if isStalled(reading) && w.Fills && !w.mayMislead(reading) {
		conditionType = injected.Stalled
	}
	fields := w.withCondition(reading, conditionType)
	top := w.top(reading, jsonmap.List(fields, listField))
	setOrDelete(fields, topField, top, top != nil)
	return fields
}

// isSecondPass is true for Statute's own result. The API server can send a write twice.
func (w write) isSecondPass(reading health.Reading) bool {
	written := w.change.Object
	return w.Fills && !hasNamedOwner(written) && jsonmap.Equal(w.withStatutesField(reading), written["status"])
}

// isControllers is also true for a default of the author's, unless Statute is to assume in its place.
func (w write) isControllers() bool {
	r := w.Version.Retrofit
	switch {
	case r.SlotDefault != nil && !w.Fills:
		return true
	case w.given == nil, jsonmap.Equal(w.given, r.SlotDefault):
		return false
	case w.Version.Top.Implicit && w.given == placeholder && r.InitialTop == nil:
		// A controller without a schema sends back whatever it has read.
		return false
	}
	return !jsonmap.Equal(w.given, topOf(w.change.Old)) || hasClientsTop(w.change.Object) || jsonmap.Equal(w.given, r.InitialTop)
}

// givesWay keeps a stamp that came back from a backup from sticking. The reading is of the status without it.
func (w write) givesWay(reading health.Reading) bool {
	r := w.Version.Retrofit
	mayBeStamp := r.Added.Slot || w.Fills && jsonmap.Equal(w.given, topOf(w.change.Old)) && !hasNamedOwner(w.change.Object)
	value := status.Number(w.given)
	isImpossible := (value < 1 || value > float64(w.generation)) && !jsonmap.Equal(w.given, r.InitialTop)
	return mayBeStamp && (isImpossible || reading.State == health.Ready && (reading.Dated || w.Assumes))
}

// top is step 3. It returns nil to leave the field out.
func (w write) top(reading health.Reading, conditions []any) any {
	r := w.Version.Retrofit
	stored, _ := topOf(w.change.Old).(int64)
	switch {
	case reading.State == health.Silent:
		return w.holdBack()
	case reading.State.IsUnfinished() && verdictOn(conditions) == kstatus.CurrentStatus:
		return w.holdBack()
	case reading.State == health.Stale && w.Fills && stored >= 1 && stored < w.generation:
		return stored
	case reading.State == health.Stale && w.Fills:
		return w.holdBack()
	case w.Fills && reading.Dated && !w.mayMislead(reading):
		return w.generation
	case w.Assumes && w.mayAssume(reading) && !w.mayMislead(reading):
		return w.generation
	case w.Assumes && !w.mayMislead(reading):
		return w.given
	case reading.State.Passes() && w.Version.Top.Writable && (len(w.theirs) < r.MinFields || slices.Contains(r.Required, topField)):
		// The schema takes no status without it, and a placeholder would hang readers.
		return w.generation
	}
	// The controller gives no generation, so readers are left where they were.
	return r.SlotDefault
}

// mayMislead is true where a controller may read its own field back, and skip an object in which that is current.
func (w write) mayMislead(reading health.Reading) bool {
	return w.Assumes && !w.Version.Retrofit.SlotAdded && reading.State != health.Ready
}

// mayAssume is false for a patch of Statute's own, which shows nothing about the controller, unless there is nothing to doubt.
func (w write) mayAssume(reading health.Reading) bool {
	isSuspended := health.Suspension(map[string]any{"spec": w.spec}) != ""
	return !status.IsStatutes(w.change.FieldManager) || w.generation == 1 || w.given == nil || reading.Regardless || isSuspended
}

// holdBack returns the placeholder, or nil where that is not valid or cannot be told from the author's default.
func (s Stamper) holdBack() any {
	r := s.Version.Retrofit
	if !s.Version.Top.Writable || s.Version.Top.TakesString || r.NoZero != "" || r.InitialTop == placeholder {
		return r.SlotDefault
	}
	return cmp.Or(r.SlotDefault, any(placeholder))
}
