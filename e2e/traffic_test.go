package e2e_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/statute-dev/statute/e2e/lab"
	"github.com/statute-dev/statute/policies"
)

// These bound the load.
const (
	maxWrites  = 10_000
	maxTraffic = 10 * time.Minute
	writePause = 40 * time.Millisecond
)

// promise is what must hold during an event. A violating write is never stored.
type promise int

const (
	// nothing is promised while the API server is down.
	nothing promise = iota
	// conformingWritesPass is all that an outage leaves.
	conformingWritesPass
	// everything also has each edit applied and each denial a 403.
	everything
)

// traffic keeps conforming, edited and violating writes flowing.
type traffic struct {
	t       *testing.T
	release *lab.Release
	// A write holds the read lock, so that it falls within one event.
	during  sync.RWMutex
	event   string
	promise promise

	mu     sync.Mutex
	counts map[string]int
	denied []string
	stops  []func()
}

func startTraffic(t *testing.T, r *lab.Release) *traffic {
	f := &traffic{t: t, release: r, event: "the start", promise: everything, counts: map[string]int{}}
	user := r.As("operator")
	healthy, requested := user.Add(object("Widget", "healthy", "")), user.Add(object("Widget", "requested", ""))
	f.flow("conforming", func(ctx context.Context, i int) (promise, error) {
		if i%2 == 0 {
			return conformingWritesPass, user.Patch(ctx, healthy, lab.MergePatch("spec: {size: %d}", i))
		}
		return conformingWritesPass, user.Status().Patch(ctx, healthy, lab.MergePatch("status: {phase: p%d, observedGeneration: %d}", i, healthy.GetGeneration()))
	})
	f.flow("edited", func(ctx context.Context, i int) (promise, error) {
		if err := user.Patch(ctx, requested, lab.MergePatch("metadata: {annotations: {reconcileAt: t%d}}", i)); err != nil {
			return conformingWritesPass, err
		}
		return everything, lab.Expect(requested.GetAnnotations()[requestKey] == fmt.Sprint("t", i), "the alias was not copied")
	})
	f.flow("violating", func(ctx context.Context, i int) (promise, error) {
		name := fmt.Sprint("violation-", i)
		err := user.Create(ctx, object("Widget", name, "reconcileAt: now"))
		if err == nil {
			return nothing, fmt.Errorf("%s was stored", name)
		}
		// A pod that is killed loses the lines that it has not yet written.
		if f.promise == everything && apierrors.IsForbidden(err) && strings.Contains(err.Error(), "denied the request") {
			f.mu.Lock()
			defer f.mu.Unlock()
			f.denied = append(f.denied, name)
		}
		return everything, denial(err, "spec-trigger/set")
	})
	return f
}

// flow repeats a write. Its error counts if at least the returned promise is active.
func (f *traffic) flow(kind string, write func(context.Context, int) (promise, error)) {
	f.stops = append(f.stops, lab.Go(f.t, func(ctx context.Context) {
		ctx, cancel := context.WithTimeout(ctx, maxTraffic)
		defer cancel()
		for i := 0; i < maxWrites && ctx.Err() == nil; i++ {
			f.during.RLock()
			if from, err := write(ctx, i); err != nil && f.promise >= from && ctx.Err() == nil {
				f.t.Errorf("during %s, a %s write: %v", f.event, kind, err)
			}
			f.mu.Lock()
			f.counts[kind+f.event]++
			f.mu.Unlock()
			f.during.RUnlock()
			time.Sleep(writePause)
		}
	}))
}

// through runs an event, and lets each kind of write happen a few more times before it ends.
func (f *traffic) through(event string, p promise, act func()) {
	f.t.Helper()
	f.during.Lock()
	f.event, f.promise = event, p
	f.during.Unlock()
	f.awaitLogged()
	act()
	least := func() int {
		f.mu.Lock()
		defer f.mu.Unlock()
		return min(f.counts["conforming"+event], f.counts["edited"+event], f.counts["violating"+event])
	}
	before := least()
	lab.Eventually(f.t, "writes flow during "+event, func() error { return lab.Expect(least() >= before+4, "they do not") })
	f.t.Logf("%s: at least %d writes of each kind", event, least())
}

func (f *traffic) finish() {
	for _, stop := range f.stops {
		stop()
	}
	if stored := f.release.Run("kubectl", "get", "widgets", "-o", "name"); strings.Contains(stored, "violation") {
		f.t.Errorf("violations were stored:\n%s", stored)
	}
	f.awaitLogged()
	f.t.Logf("%d denials, each with its log line", len(f.denied))
}

func (f *traffic) awaitLogged() {
	f.t.Helper()
	f.mu.Lock()
	denied := slices.Clone(f.denied)
	f.mu.Unlock()
	lab.Eventually(f.t, "each denial has its log line", func() error {
		for _, d := range f.release.Decisions(policies.Denied) {
			denied = slices.DeleteFunc(denied, func(name string) bool { return name == d.Name })
		}
		return lab.Expect(len(denied) == 0, "these have none: %v", denied)
	})
}
