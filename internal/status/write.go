// Package status reads a status as its readers would. Several rules go by these
// facts, and each is given twice: in Go, and below that in CEL.
package status

import (
	"maps"
	"slices"
	"strconv"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/injected"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/summary"
	"github.com/statute-dev/statute/internal/text"
)

// The name of observedGeneration, and its path in status.
const (
	Field        = summary.GenerationField
	ObservedPath = "status." + Field
)

// The field managers of Statute's own patches.
const (
	ServerManager  = "statute"
	CommandManager = "statute-retrofit"
	// AssumeManager is that of the patch that stands in for a write which the controller has skipped, so IsStatutes is false for it.
	AssumeManager = "statute-assume"
)

// IsStatutes reports whether a field manager is that of a repair.
func IsStatutes(manager string) bool { return manager == ServerManager || manager == CommandManager }

// Facts are all of this package's.
func Facts() []cel.Facts {
	return []cel.Facts{writeFacts, numberFacts, changeFacts, listFacts, conditionFacts, settledFacts, phaseFacts()}
}

// Reader reads the status of one version of a resource.
type Reader struct {
	Lists      []summary.List
	Vocabulary Vocabulary
	// Retrofitted is true if status.conditions may hold Statute's own, which is then passed over.
	Retrofitted bool
}

// Write is a status write, read once.
type Write struct {
	// Generation is the stored one. The mutating phase also sees the client's, which may be stale.
	Generation                   float64
	Status, Stored               map[string]any
	Observed, StoredObserved     float64
	Conditions, StoredConditions []Condition

	retrofitted bool
	vocabulary  Vocabulary
	notReady    bool
}

// Read reads a write from old to object.
func (r Reader) Read(object, old map[string]any) Write {
	generation := Number(jsonmap.Map(old, "metadata")["generation"])
	w := Write{
		Generation:  generation,
		Status:      jsonmap.Map(object, "status"),
		Stored:      jsonmap.Map(old, "status"),
		vocabulary:  r.Vocabulary,
		retrofitted: r.Retrofitted,
	}
	w.Observed = Number(w.Status[Field])
	w.StoredObserved = Number(w.Stored[Field])
	for _, list := range r.Lists {
		stored := r.conditions(list, old, nil)
		w.StoredConditions = append(w.StoredConditions, stored...)
		w.Conditions = append(w.Conditions, r.conditions(list, object, w.newHistory(stored))...)
	}
	w.notReady = w.isNotReady()
	return w
}

// ReadStored reads an object at rest, as the write that gave it its whole status.
func (r Reader) ReadStored(object map[string]any) Write {
	return r.Read(object, map[string]any{"metadata": object["metadata"]})
}

// InRange reports whether a value is a generation that has existed.
func (w Write) InRange(value float64) bool { return 1 <= value && value <= w.Generation }

// ObservedIsZero tells a status.observedGeneration of 0 from one that is absent or unreadable.
func (w Write) ObservedIsZero() bool { return w.Status[Field] == int64(0) || w.Status[Field] == "0" }

// ObservedIsSupplied is true for a value that the writer chose. Resending the stored
// one cannot be told from leaving it out.
func (w Write) ObservedIsSupplied() bool { return w.Observed >= 1 && w.Observed != w.StoredObserved }

const writeFacts cel.Facts = `
generation = oldObject.metadata.generation
shared status = asMap(object.status)
shared storedStatus = asMap(oldObject.status)
bothSides = [status, storedStatus]
fewFields = size(status) + size(storedStatus) <= 512
shared observed = generationIn(status)
shared storedObserved = generationIn(storedStatus)
inRange(value) = value >= 1 && value <= generation
hasObserved = has(status.observedGeneration) && status.observedGeneration != null
observedIsZero = hasObserved && (status.observedGeneration == 0 || status.observedGeneration == '0')
observedIsSupplied = observed >= 1 && observed != storedObserved
statutesManagers = ['` + ServerManager + `', '` + CommandManager + `']
byStatute = fieldManager in statutesManagers
`

// Number reads an observedGeneration field. Anything but a number or a decimal string is 0, which carries nothing.
func Number(value any) float64 {
	number, _ := jsonmap.Generation(value)
	return number
}

const numberFacts cel.Facts = `
generationIn(parent) = has(parent.observedGeneration) ? number(parent.observedGeneration) : 0
number(slot) = type(slot) == int || type(slot) == double ? slot
    : dyn(type(slot) == string && size(slot) <= 20 && slot.matches('^-?[0-9]{1,19}$') ? double(slot) : 0.0)
`

// Show renders a generation for a message.
func Show(value float64) string { return text.Cut(strconv.FormatFloat(value, 'f', -1, 64)) }

// Encode returns a generation as an observedGeneration field stores it.
func Encode(value float64, field summary.ObservedField) any {
	switch {
	case field.Type == summary.StringField:
		return Show(value)
	case value == float64(int64(value)):
		return int64(value)
	}
	return value
}

// Changes reports whether the write changes status outside of some of its fields.
func (w Write) Changes(ignored ...string) bool {
	differs := func(one, other map[string]any) bool {
		for key, value := range one {
			theirs, has := other[key]
			if !slices.Contains(ignored, key) && (!has || !jsonmap.Equal(value, theirs)) {
				return true
			}
		}
		return false
	}
	now, was := w.theirs(w.Status), w.theirs(w.Stored)
	return differs(now, was) || differs(was, now)
}

// KeepsTheirs reports whether status.conditions stays as it is, apart from Statute's own.
func (w Write) KeepsTheirs() bool {
	now, was := jsonmap.List(w.Status, summary.ConditionsField), jsonmap.List(w.Stored, summary.ConditionsField)
	return slices.EqualFunc(injected.Without(now), injected.Without(was), jsonmap.Equal)
}

// theirs returns a status without Statute's condition, and without a list that has no other.
func (w Write) theirs(fields map[string]any) map[string]any {
	if _, has := fields[summary.ConditionsField]; !has || !w.retrofitted {
		return fields
	}
	conditions := injected.Without(jsonmap.List(fields, summary.ConditionsField))
	fields = maps.Clone(fields)
	delete(fields, summary.ConditionsField)
	if len(conditions) > 0 {
		fields[summary.ConditionsField] = conditions
	}
	return fields
}

// Empty reports whether the controller's status holds nothing outside of some of its fields.
func (w Write) Empty(ignored ...string) bool { return jsonmap.IsEmpty(w.theirs(w.Status), ignored...) }

// Differs is false only if a write keeps the stored status. It is for the short tests, and so reads no fact.
const Differs cel.Expr = "!has(object.status) || !has(oldObject.status) || object.status != oldObject.status"

const changeFacts cel.Facts = `
changesStatus = status != storedStatus
shared changedFields = !fewFields ? [] : status.filter(key, !(key in storedStatus && same(status[key], storedStatus[key]))) + storedStatus.filter(key, !(key in status))
shared filledFields = !fewFields ? [] : status.filter(key, !isBlank(status[key]))
// A longer list is too long to be evaluated here anyway.
shared theirLists = bothSides.map(side, asList(side.conditions)).map(items, size(items) > 65 ? items : items.filter(item, !isStatutes(item)))
changesBeside(ignored) = changedFields.exists(key, !isApart(key, ignored)) || isRetrofitted && !('conditions' in ignored) && !keepsTheirs
keepsTheirs = theirLists[0] == theirLists[1]
emptyBeside(ignored) = filledFields.all(key, isApart(key, ignored)) && (!isRetrofitted || theirLists[0] == [])
isApart(key, ignored) = key in ignored || isRetrofitted && key == 'conditions'
isBlank(value) = value == null || value == [] || value == {}
`
