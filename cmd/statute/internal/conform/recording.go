package conform

import (
	"context"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/statute-dev/statute/cmd/statute/internal/cluster"
	"github.com/statute-dev/statute/cmd/statute/internal/kind"
	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/policies/rules/conduct"
)

// maxSteps bounds what is kept of a controller that loops. Past it, each version takes the place of the last.
const maxSteps = 2000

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

	mu    sync.Mutex
	trial conduct.Trial
	stage conduct.Stage
}

func record(ctx context.Context, client *cluster.Client, t kind.Target, timeline func(Moment)) *recording {
	r := &recording{target: t, timeline: timeline, started: time.Now(), ended: make(chan struct{})}
	ctx, r.cancel = context.WithCancel(ctx)
	r.begin(conduct.Converging, "created "+t.String())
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
	step := conduct.Step{Object: o.Object, Stage: r.stage}
	r.trial.Steps = append(r.trial.Steps[:min(len(r.trial.Steps), maxSteps)], step)
	r.timeline(Moment{At: time.Since(r.started), Generation: o.GetGeneration(), Status: summary(o), Kstatus: string(concluded)})
}

func (r *recording) begin(stage conduct.Stage, action string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stage = stage
	r.timeline(Moment{At: time.Since(r.started), Action: action})
}

func (r *recording) unhandled(outcome string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.trial.Unhandled = outcome
}

func (r *recording) generation() int64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.latest().GetGeneration()
}

func (r *recording) latest() *unstructured.Unstructured {
	if len(r.trial.Steps) == 0 {
		return &unstructured.Unstructured{}
	}
	return &unstructured.Unstructured{Object: r.trial.Steps[len(r.trial.Steps)-1].Object}
}

// awaitReady is false if the controller stalls, or if the time passes.
func (r *recording) awaitReady(ctx context.Context, generation int64, timeout time.Duration) (bool, error) {
	for deadline := time.Now().Add(timeout); ; {
		r.mu.Lock()
		latest := r.latest()
		current := latest.GetGeneration() >= generation
		ready := current && conduct.Read(r.trial, r.target.Kind.Health).Ready()
		r.mu.Unlock()
		if ready || current && r.target.Kind.Read(latest).State == health.Stalled || time.Now().After(deadline) {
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

func (r *recording) stop() conduct.Trial {
	r.cancel()
	<-r.ended
	return r.trial
}
