// Package model_test does the same random things to retrofitted CRDs and to their twins, which never meet Statute.
package model_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/statute-dev/statute/e2e/lab"
)

var (
	seed  = flag.Uint64("seed", 1, "seed of the run")
	steps = flag.Int("steps", 300, "how many random steps to take")
)

const (
	subjects = "subjects.example.com"
	twins    = "twins.example.com"
)

func TestMain(m *testing.M) {
	lab.Prepare()
	m.Run()
}

// operator is one kind, in both groups.
type operator struct {
	kind    string
	layout  layout
	objects []*object

	translate, assume bool
}

// retrofitArguments are those of statute.
func (o *operator) retrofitArguments() []string {
	return []string{"retrofit", "--force", fmt.Sprint("--translate=", o.translate), fmt.Sprint("--assume=", o.assume), o.crd()}
}

// disturb is for a change of the CRD, after which its objects may await a repair.
func (o *operator) disturb() {
	for _, each := range o.objects {
		each.stamped = false
	}
}

func (o *operator) crd() string { return strings.ToLower(o.kind) + "s." + subjects }

// object is one name, in both groups.
type object struct {
	*operator
	name                 string
	style                style
	dates, fillsObserved bool
	// mistaken is true after the controller has sent the very value that Statute had stored, and so does not own it.
	mistaken bool
	// stamped is true if Statute has seen the last status write, and the CRD has not changed since.
	stamped bool
}

func (o *object) in(group string, v version) *unstructured.Unstructured {
	return lab.Object("{apiVersion: %s/%s, kind: %s, metadata: {namespace: default, name: %s}}", group, v.name, o.kind, o.name)
}

type model struct {
	*lab.Release
	t          *testing.T
	random     *rand.Rand
	controller *lab.User
	operators  []*operator
	// command is the `statute retrofit` that may still be running.
	command *lab.Process
	history []string
	// evaluated counts the objects that were held to the promise about readers.
	evaluated int
}

func (m *model) note(format string, args ...any) {
	m.history = append(m.history, fmt.Sprintf(format, args...))
}

func TestTheRetrofitChangesOnlyItsOwnFieldsAndHeals(t *testing.T) {
	c := lab.Start(t)
	c.StartRoleAggregation()
	c.ServingSecret("serving")
	m := &model{t: t, random: rand.New(rand.NewPCG(*seed, 0)), controller: c.As("controller")}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("seed %d:\n%s", *seed, strings.Join(m.history, "\n"))
		}
	})
	m.Release = c.NewRelease().Install("replicaCount: 1\ntls: {existingSecret: serving}")
	m.addOperators(8)

	for range *steps {
		m.step()
	}
	lab.Must(t, lab.Expect(m.evaluated >= *steps/4, "readers were evaluated only %d times", m.evaluated))

	t.Log("each controller finishes during an outage, and the server comes back")
	m.stopServer()
	m.eachObject(func(o *object) { m.report(o, finished()) })
	m.AddPod()
	m.eachObject(func(o *object) {
		if o.assume {
			// Statute assumes nothing about a write that it has not seen, until minutes have passed.
			m.report(o, finished())
		}
		lab.Eventually(t, o.kind+" "+o.name+" is not held back", func() error { return m.isReadLikeItsTwin(o) })
		m.compare(o, false)
	})

	t.Log("an undo with no server leaves no difference")
	m.stopServer()
	m.Run("statute", "retrofit", "--all", "--undo")
	m.eachObject(func(o *object) { m.compare(o, true) })
	if left := m.Run("kubectl", "get", "clusterroles,crds", "--show-labels"); strings.Contains(left, "statute.dev/re") {
		t.Errorf("a grant or a label is left:\n%s", left)
	}
}

func (m *model) addOperators(count int) {
	for i := range count {
		o := &operator{kind: fmt.Sprintf("Kind%dx", i), layout: randomLayout(m.random), translate: i%2 == 1, assume: i%4 > 1}
		m.note("%s is %+v", o.kind, *o)
		m.Admin.Add(o.layout.manifest(twins, o.kind))
		m.Admin.Add(o.layout.manifest(subjects, o.kind))
		m.awaitSchema(o)
		m.operators = append(m.operators, o)
		m.Run("statute", o.retrofitArguments()...)
	}
	for _, o := range m.operators {
		m.create(o)
	}
}

func (m *model) eachObject(visit func(*object)) {
	for _, operator := range m.operators {
		for _, o := range operator.objects {
			visit(o)
		}
	}
}

func (m *model) step() {
	operator := pick(m.random, m.operators...)
	o := pick(m.random, operator.objects...)
	switch chance := m.random.IntN(100); {
	case chance < 8:
		m.create(operator)
	case chance < 28:
		m.changeSpec(o)
	case chance < 86:
		m.report(o, randomReport(m.random))
	case chance < 92:
		m.upgrade(operator)
	case chance < 94:
		m.interruptUndo(operator)
	case chance < 96:
		m.retrofit(operator)
	case len(m.Pods()) == 0:
		m.note("the server starts")
		m.AddPod()
	case chance < 98:
		m.stopServer()
	}
	for _, o := range operator.objects {
		m.compare(o, false)
		m.judgeReaders(o)
	}
}
