package retrofit

import (
	"cmp"
	"slices"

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

// stamped returns the status as it is to be stored.
func (w write) stamped() map[string]any {
	isControllers := w.isControllers()
	if isControllers && !w.Fills && !w.Version.Retrofit.Added.Slot {
		return w.with(w.read(w.given), true)
	}
	reading := w.read(nil)
	if !isControllers || w.givesWay(reading) {
		return w.with(reading, false)
	}
	// A write can come by twice, and the first pass is not the controller's.
	if written := w.change.Object; w.Fills && !hasNamedOwner(written) && jsonmap.Equal(w.with(reading, false), written["status"]) {
		return jsonmap.Map(written, "status")
	}
	return w.with(w.read(w.given), true)
}

// with returns the status with what a reading calls for. stays is true if the top level is the controller's.
func (w write) with(reading health.Reading, stays bool) map[string]any {
	theirs := jsonmap.List(w.theirs, listField)
	verdict := kstatus.CurrentStatus
	if !reading.State.Passes() {
		verdict = verdictOn(theirs)
	}
	top := w.given
	if !stays {
		top = w.top(reading, true)
	}
	own := w.condition(reading, theirs, verdict, status.Number(top) == float64(w.generation))
	if !stays && own == nil && verdict == kstatus.CurrentStatus {
		top = w.top(reading, false)
	}
	fields := without(w.theirs)
	setOrDelete(fields, topField, top, top != nil)
	if _, isList := fields[listField].([]any); own != nil && (isList || fields[listField] == nil) {
		fields[listField] = append(slices.Clip(theirs), asStored(own, w.change.Old))
	}
	return fields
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

// top returns Statute's top level, or nil for none. told says whether the conditions make kstatus wait or fail.
func (w write) top(reading health.Reading, told bool) any {
	r := w.Version.Retrofit
	stored, _ := topOf(w.change.Old).(int64)
	// A controller may read its own field back, and skip an object in which that is current.
	mayMislead := w.Assumes && !r.SlotAdded && reading.State != health.Ready
	switch {
	case reading.State == health.Silent, reading.State.IsUnfinished() && !told:
		return w.holdBack()
	case reading.State == health.Stale && w.Fills && stored >= 1 && stored < w.generation:
		return stored
	case reading.State == health.Stale && w.Fills:
		return w.holdBack()
	case w.Fills && reading.Dated && !mayMislead:
		return w.generation
	case w.Assumes && w.mayAssume(reading) && !mayMislead:
		return w.generation
	case w.Assumes && !mayMislead:
		return w.given
	case reading.State.Passes() && w.Version.Top.Writable && (len(w.theirs) < r.MinFields || slices.Contains(r.Required, topField)):
		// The schema takes no status without it, and a placeholder would hang readers.
		return w.generation
	}
	// The controller gives no generation, so readers are left where they were.
	return r.SlotDefault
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
