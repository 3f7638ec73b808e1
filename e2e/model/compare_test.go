package model_test

import (
	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/statute-dev/statute/e2e/lab"
	"github.com/statute-dev/statute/internal/injected"
)

func top(o *unstructured.Unstructured) any {
	value, _, _ := unstructured.NestedFieldNoCopy(o.Object, "status", "observedGeneration")
	return value
}

// view is all that a client sees of an object, apart from what differs between any two.
type view struct {
	Generation int64
	Spec       any
	Status     fields
}

func viewOf(o *unstructured.Unstructured, exact bool) view {
	status, _, _ := unstructured.NestedMap(o.Object, "status")
	if conditions, has := status["conditions"].([]any); has && !exact {
		status["conditions"] = injected.Without(conditions)
	}
	if conditions, _ := status["conditions"].([]any); len(conditions) == 0 {
		delete(status, "conditions")
	}
	return view{o.GetGeneration(), o.Object["spec"], status}
}

// compare reads both objects through every version. Unless exact is true, it passes over Statute's own fields.
func (m *model) compare(o *object, exact bool) {
	m.t.Helper()
	for _, v := range o.layout.versions {
		twin, subject := m.Admin.Reload(o.in(twins, v)), m.Admin.Reload(o.in(subjects, v))
		want, got := viewOf(twin, exact), viewOf(subject, exact)
		if !m.mustShareTop(o, twin, subject, exact) {
			delete(want.Status, "observedGeneration")
			delete(got.Status, "observedGeneration")
		}
		if diff := gocmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
			m.t.Fatalf("through %s, %s %s differs from its twin: %s\n%v", v.name, o.kind, o.name, diff, subject.Object["metadata"])
		}
	}
}

// mustShareTop is true for a generation that the controller has stored.
func (m *model) mustShareTop(o *object, twin, subject *unstructured.Unstructured, exact bool) bool {
	generation, _ := top(twin).(int64)
	switch {
	case o.mistaken:
		return false
	case generation >= 1:
		return true
	}
	// A write through a version without the observedGeneration field erases the twin's, which the retrofit's observedGeneration field keeps.
	return exact && len(o.layout.versions) == 1 && top(subject) != nil
}

func (m *model) isReadLikeItsTwin(o *object) error {
	v := o.layout.versions[0]
	twin, subject := m.Admin.Reload(o.in(twins, v)), m.Admin.Reload(o.in(subjects, v))
	held := lab.Kstatus(twin).Status == kstatus.CurrentStatus && lab.Kstatus(subject).Status != kstatus.CurrentStatus
	return lab.Expect(!held, "it is %v", subject.Object)
}
