package e2e_test

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/statute-dev/statute/e2e/lab"
)

// loopLimit is where the controller gives up, since nothing else would end its loop.
const loopLimit = 300

// looper reconciles on every event and writes the time on each pass, as a KubeOps controller may.
type looper struct {
	writes atomic.Int64
	// settledAt is the phase for which a write changed nothing, and so caused no further event.
	settledAt atomic.Pointer[string]
	stop      func()
}

func startLooper(t *testing.T, user *lab.User) *looper {
	l := &looper{}
	l.stop = control(t, user, nil, func(b *builder.Builder) reconcile.Func {
		b.For(object("Widget", "any", ""))
		return func(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
			o := object("Widget", request.Name, "")
			if err := user.Get(ctx, request.NamespacedName, o); err != nil || l.writes.Load() == loopLimit {
				return reconcile.Result{}, err
			}
			version := o.GetResourceVersion()
			err := user.Status().Patch(ctx, o, lab.MergePatch("status: {observedGeneration: %d, conditions: [{type: Ready, status: 'True', lastTransitionTime: %q}]}",
				o.GetGeneration(), time.Now().Format(time.RFC3339Nano)))
			l.writes.Add(1)
			if phase, _, _ := unstructured.NestedString(o.Object, "status", "phase"); err == nil && o.GetResourceVersion() == version {
				l.settledAt.Store(&phase)
			}
			return reconcile.Result{}, err
		}
	})
	return l
}

func TestStatusLoops(t *testing.T) {
	c := start(t)
	operator, alice := c.As("operator"), c.As("alice")
	widget := alice.Add(object("Widget", "cart", ""))
	free := startLooper(t, operator)
	lab.Eventually(t, "the loop reaches its limit", func() error { return lab.Expect(free.writes.Load() == loopLimit, "%d writes", free.writes.Load()) })
	free.stop()
	lab.Must(t, alice.Delete(t.Context(), widget))

	c.NewRelease().Install("config: {policies: {widgets: {match: [{groups: [example.com]}], rules: {statusChurn: {damp: true}}}}}")
	widget = alice.Add(object("Widget", "cart", ""))
	damped := startLooper(t, operator)
	settle := func(phase string) int64 {
		lab.Eventually(t, "the controller settles", func() error {
			at := damped.settledAt.Load()
			return lab.Expect(at != nil && *at == phase, "%d writes", damped.writes.Load())
		})
		return damped.writes.Load()
	}
	first := settle("")
	lab.Must(t, alice.Report(widget, "{phase: changed}"))
	second := settle("changed")
	t.Logf("writes without damping: %d, stopped at the limit; with it: %d, and %d more for a real status change", loopLimit, first, second-first)
	if second > 5 {
		t.Errorf("%d writes with damping", second)
	}
}
