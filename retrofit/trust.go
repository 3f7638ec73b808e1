package retrofit

import (
	"cmp"
	"slices"

	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/summary"
	"github.com/statute-dev/statute/internal/text"
)

// Trust says in which ways a version of a CRD does not mislead its readers.
type Trust struct {
	// OnCreate is true if kstatus waits for a new object's first status.
	OnCreate bool
	// OnUpdate is true if kstatus waits for the status of a new generation.
	OnUpdate bool
	// KubectlWait is true if `kubectl wait` does.
	KubectlWait bool
	// MissesFailure is true if kstatus is known to pass an object that has failed.
	MissesFailure bool
}

// IsFull reports whether no reader is misled.
func (t Trust) IsFull() bool { return t.OnCreate && t.OnUpdate && t.KubectlWait && !t.MissesFailure }

// TrustIn is that in the author's schema with some parts of the retrofit. It leaves failures aside.
func TrustIn(v summary.Version, added summary.Additions, usage Usage) Trust {
	if !v.StatusSubresource {
		return Trust{}
	}
	isFilled := func(l summary.List) bool {
		return l.Primary && l.Observed.DeclaredInteger && !usage.NeverSetsConditions()
	}
	byController := v.DeclaresObserved() && v.Observed.DeclaredInteger && !usage.NeverSetsStatus()
	fromConditions := added.Observed && slices.ContainsFunc(v.Lists, isFilled)
	byAuthorsDefault := v.Retrofit.Added.InDefault() == nil && health.KstatusOf(v.Initial, 1) == kstatus.InProgressStatus

	t := Trust{
		OnCreate: added.Zero || added.Waiting || byAuthorsDefault,
		OnUpdate: byController || fromConditions || added.Assume,
	}
	t.KubectlWait = t.OnUpdate || slices.ContainsFunc(v.Lists, func(l summary.List) bool { return l.IsMain() && isFilled(l) })
	return t
}

// DefaultAdvice says how its author can make a new object look unfinished, in a way that the API server takes.
func DefaultAdvice(v summary.Version) string {
	r := v.Retrofit
	fields := summary.GenerationField + ": 0"
	for _, name := range r.RequiredLists {
		fields += ", " + text.Plain(name) + ": []"
	}
	advice := "default status to {" + fields + "}"
	if r.HasDefault {
		advice = "add {" + fields + "} to the default of status"
	}
	if obstacle := cmp.Or(r.NoZero, r.NoDefault); obstacle != "" {
		advice += ", which the schema must first allow (" + obstacle + ")"
	}
	return advice
}
