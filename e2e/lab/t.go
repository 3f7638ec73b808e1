// Package lab runs Statute as it is installed: a real etcd and kube-apiserver,
// helm, and cert-manager's controllers, all on loopback. There is no kubelet,
// so the lab itself starts a Deployment's processes and forwards its Service.
package lab

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// T is the part of testing.T that the lab needs, so that the demo can use it too.
type T interface {
	Helper()
	Context() context.Context
	Cleanup(func())
	TempDir() string
	Logf(format string, args ...any)
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
	Failed() bool
}

// Must stops on an error.
func Must(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// Eventually waits until probe returns nil. The deadline is far beyond any healthy wait.
func Eventually(t T, what string, probe func() error) {
	t.Helper()
	deadline := time.Now().Add(90 * time.Second)
	for err := probe(); err != nil; err = probe() {
		if time.Now().After(deadline) || t.Context().Err() != nil {
			t.Fatalf("waiting until %s: %v", what, err)
		}
		time.Sleep(25 * time.Millisecond)
	}
}

// Expect turns a condition into a probe's result.
func Expect(holds bool, format string, args ...any) error {
	if holds {
		return nil
	}
	return fmt.Errorf(format, args...)
}

// Main runs a program as though it were a test, cleans up, and exits.
func Main(body func(T)) {
	log.SetFlags(0)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// A reader that has gone, such as head, must not end the program before its servers.
	signal.Ignore(syscall.SIGPIPE)
	failed := run(ctx, body)
	stop()
	if failed {
		os.Exit(1)
	}
}

// Scope runs a part of a program, and cleans up after it.
func Scope(t T, body func(T)) {
	if run(t.Context(), body) {
		t.Fatalf("stopping")
	}
}

func run(ctx context.Context, body func(T)) (failed bool) {
	ctx, cancel := context.WithCancel(ctx)
	p := &program{ctx: ctx}
	// Fatalf ends the goroutine that calls it.
	finish := func(step func()) {
		done := make(chan struct{})
		go func() { defer close(done); step() }()
		<-done
	}
	finish(func() { body(p) })
	cancel()
	for _, cleanup := range slices.Backward(p.cleanups) {
		finish(cleanup)
	}
	return p.failed
}

type program struct {
	ctx      context.Context
	cleanups []func()
	failed   bool
}

func (p *program) Helper()                         {}
func (p *program) Context() context.Context        { return p.ctx }
func (p *program) Cleanup(f func())                { p.cleanups = append(p.cleanups, f) }
func (p *program) Failed() bool                    { return p.failed }
func (p *program) Logf(format string, args ...any) { log.Printf(format, args...) }

func (p *program) Errorf(format string, args ...any) {
	p.failed = true
	log.Printf("FAILED: "+format, args...)
}

func (p *program) Fatalf(format string, args ...any) {
	p.Errorf(format, args...)
	runtime.Goexit()
}

func (p *program) TempDir() string {
	dir, err := os.MkdirTemp("", "statute-lab")
	Must(p, err)
	p.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}
