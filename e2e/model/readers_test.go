package model_test

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statute-dev/statute/e2e/lab"
	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/ruletest"
)

// stamps reports whether a write to an object would be stamped now.
func (m *model) stamps(subject *unstructured.Unstructured) bool {
	probe := subject.DeepCopy()
	probe.Object["status"] = fields{"phase": "Pending"}
	err := m.controller.Status().Update(m.t.Context(), probe, client.DryRunAll)
	return err == nil && lab.Kstatus(probe).Status != kstatus.CurrentStatus
}

// judgeReaders holds that kstatus concludes what the reading does, or what it does for the twin,
// and that it still shows the controller's message. An object that awaits a repair is passed over.
func (m *model) judgeReaders(o *object) {
	m.t.Helper()
	if !o.stamped {
		return
	}
	m.evaluated++
	v := o.layout.versions[0]
	twin, subject := m.Admin.Reload(o.in(twins, v)), m.Admin.Reload(o.in(subjects, v))
	state := m.readerOf(o.operator).Read(subject.Object).State
	with, without := lab.Kstatus(subject), lab.Kstatus(twin)

	want := kstatus.InProgressStatus
	switch {
	case state.Passes():
		want = kstatus.CurrentStatus
	case state == health.Stalled:
		want = kstatus.FailedStatus
	}
	if with.Status != want && with.Status != without.Status {
		m.t.Fatalf("%s %s is %s. kstatus says %s, and %s of its twin: %v", o.kind, o.name, state, with.Status, without.Status, subject.Object)
	}
	if state != health.Stale && without.Message == ownWords && with.Message != ownWords {
		m.t.Fatalf("for %s %s kstatus has lost the controller's message, and says %q: %v", o.kind, o.name, with.Message, subject.Object)
	}
	if o.translate && state.IsUnfinished() && with.Status == kstatus.CurrentStatus {
		m.t.Fatalf("%s %s is %s, and kstatus misses that: %v", o.kind, o.name, state, subject.Object)
	}
}

func (m *model) readerOf(o *operator) health.Reader {
	config := ruletest.Config(m.t, "")
	crd := ruletest.Describe(m.t, config, m.Admin.Reload(o.layout.manifest(subjects, o.kind)).Object)
	return crd.Health(o.layout.versions[0].name)
}
