package policies

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/internal/summary"
	"github.com/statute-dev/statute/retrofit"
)

// Usage is what a CRD's stored objects show about its controller. Its zero value stands for none seen.
type Usage struct {
	objects, settled          int
	fillsTop, fillsConditions bool
	// usesReady is true if one has a Ready condition, and evadesReady if one has finished or failed without saying so there.
	usesReady, evadesReady bool
	// repeatsType is true if one has two conditions of a type.
	repeatsType bool
	// heldBack is true if the retrofit makes kstatus wait for one that has finished.
	heldBack bool
	// passed has the states of those that kstatus takes for ready.
	passed sets.Set[health.State]
	// Seen has the words in which they report.
	Seen health.Seen
}

// Objects is how many were seen.
func (u Usage) Objects() int { return u.objects }

// Observe adds a stored object to a usage.
func (i Inspector) Observe(u *Usage, version string, object map[string]any) {
	v := i.crd.Version(version)
	w := i.crd.target(v, "status").Status().ReadStored(object)
	u.objects++
	reader := i.Reader(version)
	reader.See(&u.Seen, object)
	reading := reader.Read(object)
	passes := health.Kstatus(object).Status == kstatus.CurrentStatus
	passesBare := health.Kstatus(retrofit.Bare(object)).Status == kstatus.CurrentStatus
	if passes {
		u.passed = sets.New(reading.Lenient().State).Union(u.passed)
	}
	hasReady := w.Any(func(c status.Condition) bool { return c.List.IsMain() && c.Type == "Ready" })
	u.repeatsType = u.repeatsType || health.RepeatsType(jsonmap.List(object, "status", summary.ConditionsField))
	finished := reading.Lenient().State == health.Ready && !reading.Regardless
	u.usesReady = u.usesReady || hasReady && reading.State != health.Silent
	u.evadesReady = u.evadesReady || reading.State.Fails() && passesBare || finished && !hasReady
	if !finished {
		return
	}
	u.settled++
	u.heldBack = u.heldBack || v.Retrofit.Marked && passesBare && !passes
	u.fillsTop = u.fillsTop || w.Top >= 1
	u.fillsConditions = u.fillsConditions || w.Any(func(c status.Condition) bool { return c.List.Own && c.Value >= 1 })
}

// ReportsByReady says whether kstatus sees a failure with no translation. It is nil if nothing tells.
func (i Inspector) ReportsByReady(version string, u Usage) *bool {
	v := i.crd.Version(version)
	byDialect := i.Reader(version).ReportsByReady(v.CanHold)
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
// history, or compare it whole, and a condition of Statute's can then loop it and push its own out.
func (i Inspector) SharesConditions(u Usage) bool {
	isPlainList := func(v summary.Version) bool { return v.InUse() && v.Retrofit.Room.Exists && !v.Retrofit.Room.ByType }
	return !u.repeatsType && (i.crd.kindReader().Habits.SharesConditions || !slices.ContainsFunc(i.crd.versions, isPlainList))
}

// TranslateRisk says what asking for translation would gain and risk.
const TranslateRisk = "--translate would show Helm work and failure, but can loop a controller that keeps its conditions as a history or compares the whole list"

func (u Usage) unfilled() summary.Unfilled {
	return summary.Unfilled{Top: u.settled > 0 && !u.fillsTop, Conditions: u.settled > 0 && !u.fillsConditions}
}

// wouldHold reports whether a retrofit would make kstatus wait for an object that it passes, and that has not failed.
func (u Usage) wouldHold(m summary.Mark) bool {
	return u.passed.HasAny(health.Silent, health.Working, health.Unclear) || u.passed.Has(health.Stale) && (m.Slot || m.Assume)
}

func (u Usage) caveat() string {
	switch {
	case u.settled > 0:
		return ""
	case u.objects > 0:
		return "this needs a controller that reports, and none of its objects is ready"
	}
	return "this needs a controller that reports, which no schema shows"
}
