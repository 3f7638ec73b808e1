package model_test

import (
	"errors"
	"fmt"
	"strings"
	"syscall"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/statute-dev/statute/e2e/lab"
)

func bothGroups() []string { return []string{twins, subjects} }

func (m *model) create(operator *operator) {
	o := &object{
		operator:      operator,
		name:          fmt.Sprint("o", len(operator.objects)),
		style:         pick(m.random, put, merge, patch, apply),
		dates:         m.random.IntN(4) > 0,
		fillsObserved: m.random.IntN(2) == 0,
	}
	m.note("%s %s is created: %+v", o.kind, o.name, *o)
	for _, group := range bothGroups() {
		created := o.in(group, o.layout.versions[0])
		created.Object["spec"] = fields{"size": int64(0), "tier": "gold"}
		m.Admin.Add(created)
	}
	o.stamped = true
	operator.objects = append(operator.objects, o)
}

func (m *model) changeSpec(o *object) {
	m.note("%s %s changes", o.kind, o.name)
	for _, group := range bothGroups() {
		lab.Must(m.t, m.Admin.Merge(o.in(group, o.layout.versions[0]), "spec: {size: %d, tier: gold}", len(m.history)))
	}
}

func (m *model) report(o *object, r report) {
	v := o.layout.versions[0]
	if m.random.IntN(4) == 0 {
		v = pick(m.random, o.layout.versions...)
	}
	twin, subject := m.Admin.Reload(o.in(twins, v)), m.Admin.Reload(o.in(subjects, v))
	r.dates, r.fillsObserved = o.dates, o.fillsObserved
	status := r.status(o.layout, v, twin.GetGeneration(), len(m.history))
	m.note("%s %s is reported through %s: %v", o.kind, o.name, v.name, status)
	stamps := m.stamps(subject)
	err := o.style.write(m.t.Context(), m.controller, o.in(twins, v), status)
	if err != nil && o.style == apply && strings.Contains(err.Error(), "field not declared") {
		// The API server cannot apply across versions whose fields differ.
		return
	}
	lab.Must(m.t, errors.Join(err, o.style.write(m.t.Context(), m.controller, o.in(subjects, v), status)))
	o.stamped = stamps
	if sent := status["observedGeneration"]; sent != nil {
		o.mistaken = sent == top(subject) && (o.mistaken || sent != top(twin))
	}
}

// upgrade applies the next release of the CRD, or replaces it, which drops its labels.
func (m *model) upgrade(o *operator) {
	m.endCommand()
	o.disturb()
	o.layout = o.layout.upgraded(m.random)
	verb := pick(m.random, []string{"apply", "--server-side", "--force-conflicts"}, []string{"apply", "--server-side", "--force-conflicts"}, []string{"replace"})
	m.note("%s is upgraded by %s: %+v", o.kind, verb[0], o.layout)
	for _, group := range bothGroups() {
		manifest, err := o.layout.manifest(group, o.kind).MarshalJSON()
		lab.Must(m.t, err)
		m.Pipe(string(manifest), "kubectl", append(verb, "-f", "-")...)
	}
	m.awaitSchema(o)
}

func (m *model) awaitSchema(o *operator) {
	field := fmt.Sprint("revision", o.layout.revision)
	for _, group := range bothGroups() {
		for _, v := range o.layout.versions {
			lab.Eventually(m.t, "the API server has the schema", func() error {
				probe := (&object{operator: o, name: "probe"}).in(group, v)
				probe.Object["spec"] = fields{field: true}
				err := m.Admin.Create(m.t.Context(), probe, client.DryRunAll)
				kept, _, _ := unstructured.NestedBool(probe.Object, "spec", field)
				return errors.Join(err, lab.Expect(kept, "it prunes %s", field))
			})
		}
	}
}

// interruptUndo kills the command once it has edited the CRD, or while it is at the objects.
func (m *model) interruptUndo(o *operator) {
	m.endCommand()
	o.disturb()
	atObjects := m.random.IntN(2) == 0
	m.note("an undo of %s is interrupted, at its objects: %t", o.kind, atObjects)
	version := func() string {
		return m.Admin.Reload(o.objects[0].in(subjects, o.layout.versions[0])).GetResourceVersion()
	}
	before := version()
	undo := m.Start("", "statute", "retrofit", "--undo", o.crd())
	lab.Eventually(m.t, "the undo has come that far", func() error {
		begun := m.label(o) == "undoing" && (!atObjects || version() != before)
		return lab.Expect(begun || undo.Ended(), "it has not")
	})
	undo.Kill()
}

// retrofit leaves the command running beside the next writes.
func (m *model) retrofit(o *operator) {
	m.endCommand()
	m.note("%s is retrofitted", o.kind)
	o.disturb()
	m.command = m.Start("", "statute", o.retrofitArguments()...)
	lab.Eventually(m.t, "the CRD has its label", func() error { return lab.Expect(m.label(o) == "true" || m.command.Ended(), "it has not") })
}

// endCommand ends the command, as a user may at any moment.
func (m *model) endCommand() {
	if m.command != nil {
		m.command.Kill()
	}
}

func (m *model) label(o *operator) string {
	return m.Admin.Reload(o.layout.manifest(subjects, o.kind)).GetLabels()["statute.dev/retrofit"]
}

// stopServer lets a pod give up its lease, so that the next one need not wait for it.
func (m *model) stopServer() {
	m.note("the server stops")
	for _, pod := range m.Pods() {
		pod.Signal(syscall.SIGINT)
		pod.Wait()
	}
}
