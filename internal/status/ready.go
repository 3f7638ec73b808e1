package status

import (
	"slices"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/text"
)

// Vocabulary has the words in which an operator says that it is done, or that it is not.
type Vocabulary struct {
	Ready, Alarms, Phases []string
	// UsualPhases is true if the usual words for work and failure count beside Phases.
	UsualPhases bool
}

// NotReady reports whether the status does not itself say that the work is done.
func (w Write) NotReady() bool { return w.notReady }

func (w Write) isNotReady() bool {
	hasUnfinishedPhase := w.vocabulary.isUnfinishedPhase(w.Status["phase"]) || w.vocabulary.isUnfinishedPhase(w.Status["state"])
	return w.Any(IsUnready) || w.Any(w.IsAlarm) || hasUnfinishedPhase || w.Status["ready"] == false || w.LacksReady()
}

// IsUnready is true for a ready condition that is not True.
func IsUnready(c Condition) bool { return c.IsReady && !c.IsTrue() }

// IsAlarm is true for a primary condition that reports work or failure.
func (w Write) IsAlarm(c Condition) bool {
	return c.List.Primary && c.IsTrue() && slices.Contains(w.vocabulary.Alarms, c.Type)
}

// LacksReady reports whether there are own conditions, and no ready one among them.
func (w Write) LacksReady() bool {
	return w.Any(func(c Condition) bool { return c.List.Primary }) && !w.Any(Condition.IsPrimaryReady)
}

const settledFacts cel.Facts = `
option readyTypes, alarmTypes
notReady = anyCondition(where, condition, isUnready(condition) || isAlarm(where, condition)) || hasUnfinishedPhase || holds(status.ready, false) || lacksReady
isUnready(item) = isReady(item) && !isTrue(item)
isAlarm(where, item) = isPrimary(where) && isOneOf(item, alarmTypes) && isTrue(item)
lacksReady = !hasPrimaryReady && filledLists.exists(where, isPrimary(where))
shared hasPrimaryReady = fewConditions && anyCondition(where, condition, isPrimaryReady(where, condition))
`

func (w Vocabulary) options() cel.Options {
	phases := make([]string, len(w.Phases))
	for i, phase := range w.Phases {
		phases[i] = text.LowerASCII(phase)
	}
	return cel.Options{
		"readyTypes":       cel.List(w.Ready),
		"alarmTypes":       cel.List(w.Alarms),
		"unsettledPhases":  cel.List(phases),
		"takesUsualPhases": cel.Bool(w.UsualPhases),
	}
}
