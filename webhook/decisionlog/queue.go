package decisionlog

import (
	"bytes"
	"context"
	"io"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/statute-dev/statute/internal/mirror"
)

// maxQueued is how much may wait for a reader that has stalled: a few thousand lines.
const maxQueued = 1 << 20

// Queue is a writer of lines that never blocks. What it cannot pass on, it drops and counts.
type Queue struct {
	out     io.Writer
	config  string
	dropped prometheus.Counter
	wake    mirror.Signal

	mu      sync.Mutex
	waiting []byte
	lost    loss
}

type loss struct {
	lines int
	since time.Time
}

// NewQueue returns a queue for the log of the config with the given hash.
func NewQueue(out io.Writer, config string, dropped prometheus.Counter) *Queue {
	return &Queue{out: out, config: config, dropped: dropped, wake: mirror.NewSignal()}
}

// Write takes one whole line.
func (q *Queue) Write(line []byte) (int, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting)+len(line) > maxQueued {
		q.dropped.Inc()
		q.lost.add(loss{1, time.Now()})
	} else {
		q.waiting = append(q.waiting, line...)
	}
	q.wake.Raise()
	return len(line), nil
}

// AwaitRoom is for a writer that can wait. It reports whether half of the queue has come free for the reviews.
func (q *Queue) AwaitRoom(patience time.Duration) bool {
	return wait.PollUntilContextTimeout(context.Background(), time.Millisecond, patience, true, func(context.Context) (bool, error) {
		q.mu.Lock()
		defer q.mu.Unlock()
		return len(q.waiting) < maxQueued/2, nil
	}) == nil
}

func (l *loss) add(more loss) {
	if more.lines > 0 && (l.lines == 0 || more.since.Before(l.since)) {
		l.since = more.since
	}
	l.lines += more.lines
}

// Run passes lines on until ctx ends, and then those that are left. It may be stuck in a write for ever.
func (q *Queue) Run(ctx context.Context) {
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-q.wake:
		}
		q.flush()
	}
	q.flush()
}

func (q *Queue) flush() {
	q.mu.Lock()
	lines, lost := q.waiting, q.lost
	q.waiting, q.lost = nil, loss{}
	q.mu.Unlock()

	batch := bytes.NewBuffer(lines)
	if lost.lines > 0 {
		New(batch, q.config).Dropped(lost.lines, lost.since)
	}
	if batch.Len() == 0 {
		return
	}
	began := time.Now()
	if _, err := q.out.Write(batch.Bytes()); err == nil {
		return
	}
	count := bytes.Count(lines, []byte("\n"))
	q.dropped.Add(float64(count))
	lost.add(loss{count, began})
	q.mu.Lock()
	defer q.mu.Unlock()
	q.lost.add(lost)
}
