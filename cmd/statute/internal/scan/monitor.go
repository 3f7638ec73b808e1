package scan

import (
	"context"
	"errors"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/statute-dev/statute/cmd/statute/internal/finding"
)

// Monitor scans again and again, and exports the counts of the last complete scan.
type Monitor struct {
	Scanner  *Scanner
	Interval time.Duration
	Emit     func(finding.Located)
	// Done is told of each scan's end.
	Done func([]*Row, error)

	// Each scan fills a registry of its own, so no scrape sees half of one.
	last atomic.Pointer[prometheus.Registry]
}

// Run scans until ctx ends. It serves /metrics and /healthz if there is a listener.
func (m *Monitor) Run(ctx context.Context, listener net.Listener) error {
	m.last.Store(prometheus.NewRegistry())
	failed := make(chan error, 1)
	if listener != nil {
		mux := http.NewServeMux()
		mux.HandleFunc("/healthz", func(http.ResponseWriter, *http.Request) {})
		mux.HandleFunc("/metrics", func(w http.ResponseWriter, r *http.Request) {
			promhttp.HandlerFor(m.last.Load(), promhttp.HandlerOpts{}).ServeHTTP(w, r)
		})
		server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
		defer func() { _ = server.Close() }()
		go func() { failed <- server.Serve(listener) }()
	}
	for {
		m.scan(ctx)
		select {
		case <-ctx.Done():
			return nil
		case err := <-failed:
			return err
		case <-time.After(m.Interval):
		}
	}
}

func (m *Monitor) scan(ctx context.Context) {
	registry := prometheus.NewRegistry()
	gauge := func(name, help string, labels ...string) *prometheus.GaugeVec {
		return promauto.With(registry).NewGaugeVec(prometheus.GaugeOpts{Name: name, Help: help}, labels)
	}
	findings := gauge("statute_scan_findings", "Findings of the last scan.", "resource", "check", "severity")
	rows, err := m.Scanner.Run(ctx, func(f finding.Located) {
		findings.WithLabelValues(f.About.Resource, f.Check, string(f.Severity)).Inc()
		m.Emit(f)
	})
	if err == nil {
		objects := gauge("statute_scan_objects", "Objects that the last scan evaluated.", "resource")
		for _, row := range rows {
			objects.WithLabelValues(row.Resource).Set(float64(row.Objects))
		}
		gauge("statute_scan_last_success_timestamp_seconds", "When the last complete scan ended.").WithLabelValues().SetToCurrentTime()
		m.last.Store(registry)
	}
	if !errors.Is(err, context.Canceled) {
		m.Done(rows, err)
	}
}
