package retrofit

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/internal/summary"
)

// Usage is what a CRD's stored objects show about its controller. Its zero value stands for none seen.
type Usage struct {
	// Finished counts the Objects that are ready.
	Objects, Finished int
	// Seen has the words in which they report.
	Seen health.Seen

	// These say where some finished object has an observedGeneration.
	setsStatus, setsConditions bool
	// usesReady is true if one has a Ready condition, and evadesReady if one has finished or failed without saying so there.
	usesReady, evadesReady bool
	// repeatsType is true if one has two conditions of a type.
	repeatsType bool
	// holdsFinished is true if the retrofit makes kstatus wait for one that has finished.
	holdsFinished bool
	// passed has the states of those that kstatus takes for ready.
	passed sets.Set[health.State]
}

// Observe adds a stored object to a usage.
func (s Setup) Observe(u *Usage, version string, object map[string]any) {
	reader, written := s.Health(version), s.Status(version).ReadStored(object)
	result := reader.Read(object)
	passes, passesWithout := health.PassesKstatus(object), health.PassesKstatus(Bare(object))
	hasReady := written.Any(func(c status.Condition) bool { return c.List.IsMain() && c.Type == "Ready" })
	isFinished := result.Lenient().State == health.Ready && !result.Regardless

	u.Objects++
	reader.See(&u.Seen, object)
	u.repeatsType = u.repeatsType || jsonmap.RepeatsType(jsonmap.List(object, "status", summary.ConditionsField))
	u.usesReady = u.usesReady || hasReady && result.State != health.Silent
	u.evadesReady = u.evadesReady || result.State.Fails() && passesWithout || isFinished && !hasReady
	if passes {
		u.passed = sets.New(result.Lenient().State).Union(u.passed)
	}
	if isFinished {
		u.Finished++
		u.holdsFinished = u.holdsFinished || s.IsRetrofitted() && passesWithout && !passes
		u.setsStatus = u.setsStatus || written.Observed >= 1
		u.setsConditions = u.setsConditions || written.Any(func(c status.Condition) bool { return c.List.Primary && c.Value >= 1 })
	}
}

// NeverSetsStatus reports whether the controller was seen to leave status.observedGeneration empty.
func (u Usage) NeverSetsStatus() bool { return u.Finished > 0 && !u.setsStatus }

// NeverSetsConditions is the same for the observedGeneration of its conditions.
func (u Usage) NeverSetsConditions() bool { return u.Finished > 0 && !u.setsConditions }

// wouldHold reports whether a retrofit would make kstatus wait for an object that it passes, and that has not failed.
func (u Usage) wouldHold(m summary.Additions) bool {
	return u.passed.HasAny(health.Silent, health.Working, health.Unclear) || u.passed.Has(health.Stale) && (m.Observed || m.Assume)
}

// ReportsByReady says whether kstatus sees a failure with no translation. It is nil if nothing tells.
func (s Setup) ReportsByReady(version string, u Usage) *bool {
	v := s.Version(version)
	byDialect := s.Health(version).ReportsByReady(v.CanHold)
	switch {
	case u.evadesReady, !slices.ContainsFunc(v.Lists, summary.List.IsMain):
		return new(false)
	case u.Seen.Unclear > 0:
		return nil
	case byDialect == nil && u.usesReady:
		return new(true)
	}
	return cmp.Or(byDialect, v.ReportsByReady)
}

// SharesConditions reports whether status.conditions is known to take another writer. A controller may keep it as a
// history, or compare it whole, and the injected condition can then loop it and push its own out.
func (s Setup) SharesConditions(u Usage) bool {
	isPlainList := func(v summary.Version) bool { return v.InUse() && v.Retrofit.Room.Exists && !v.Retrofit.Room.ByType }
	return !u.repeatsType && (s.Health("").Habits.SharesConditions || !slices.ContainsFunc(s.Schemas, isPlainList))
}

// TranslateRisk says what asking for translation would gain and risk.
const TranslateRisk = "--translate would show Helm work and failure, but can loop a controller that keeps its conditions as a history or compares the whole list"
