package conform

import (
	"context"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/statute-dev/statute/cmd/statute/internal/cluster"
	"github.com/statute-dev/statute/cmd/statute/internal/kind"
	"github.com/statute-dev/statute/health"
)

// poll is how often a wait looks at the recording.
const poll = 25 * time.Millisecond

// recording has every version of an object.
type recording struct {
	target   kind.Target
	timeline func(Moment)
	started  time.Time
	cancel   context.CancelFunc
	ended    chan struct{}
	// failure is set before ended is closed.
	failure error

	mu      sync.Mutex
	history history
	stage   stage
}

func record(ctx context.Context, client *cluster.Client, t kind.Target, timeline func(Moment)) *recording {
	r := &recording{target: t, timeline: timeline, started: time.Now(), ended: make(chan struct{})}
	ctx, r.cancel = context.WithCancel(ctx)
	r.begin(converging, "created "+t.String())
	go func() {
		defer close(r.ended)
		r.failure = client.Follow(ctx, t.Kind.Resource, t.Object, func(o *unstructured.Unstructured) (bool, error) {
			r.add(o.DeepCopy())
			return false, nil
		})
	}()
	return r
}

func (r *recording) add(o *unstructured.Unstructured) {
	o.SetManagedFields(nil)
	concluded := health.Kstatus(o.Object).Status
	r.mu.Lock()
	defer r.mu.Unlock()
	r.history = r.history.with(o, r.target.Kind.Health.Read(o.Object), r.stage)
	r.timeline(Moment{At: time.Since(r.started), Generation: o.GetGeneration(), Status: summary(o), Kstatus: string(concluded)})
}

func (r *recording) begin(stage stage, action string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stage = stage
	r.timeline(Moment{At: time.Since(r.started), Action: action})
}

func (r *recording) latest() step {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.history.last()
}

// awaitReady is false if the controller stalls, or if the time passes.
func (r *recording) awaitReady(ctx context.Context, generation int64, timeout time.Duration) (bool, error) {
	for deadline := time.Now().Add(timeout); ; {
		latest := r.latest()
		current := latest.GetGeneration() >= generation
		ready := current && latest.isReady()
		if ready || current && r.target.Kind.Read(latest.Unstructured).State == health.Stalled || time.Now().After(deadline) {
			return ready, nil
		}
		if err := r.pause(ctx, poll); err != nil {
			return false, err
		}
	}
}

func (r *recording) pause(ctx context.Context, span time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-r.ended:
		return r.failure
	case <-time.After(span):
		return nil
	}
}

func (r *recording) stop() history {
	r.cancel()
	<-r.ended
	return r.history
}
