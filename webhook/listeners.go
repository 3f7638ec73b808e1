package webhook

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	crwebhook "sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/statute-dev/statute/webhook/internal/registration"
	"github.com/statute-dev/statute/webhook/internal/selfcheck"
)

func (s *server) listen(ctx context.Context, group *errgroup.Group) error {
	host, portText, _ := net.SplitHostPort(s.WebhookAddress)
	port, err := strconv.Atoi(portText)
	if err != nil || port < 1 || port > 65535 {
		return fmt.Errorf("--webhook-bind-address %q: want [HOST]:PORT", s.WebhookAddress)
	}
	mux := http.NewServeMux()
	hooks := crwebhook.NewServer(crwebhook.Options{Host: host, Port: port, WebhookMux: mux, TLSOpts: []func(*tls.Config){func(c *tls.Config) {
		c.MinVersion = tls.VersionTLS12
		c.GetCertificate = func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return s.serving.Current(), nil }
	}}})
	for _, phase := range phases() {
		mux.Handle("POST "+registration.Path(phase), s.closing(s.handler(phase)))
		mux.Handle("POST "+registration.ProbePath(phase), s.closing(selfcheck.Handler(phase)))
	}

	health := http.NewServeMux()
	health.Handle("/healthz", healthz.CheckHandler{Checker: healthz.Ping})
	health.Handle("/readyz", healthz.CheckHandler{Checker: func(r *http.Request) error {
		switch {
		case s.draining.Load():
			return errors.New("shutting down")
		case s.snapshot.Load() == nil:
			return errNotReady
		}
		return hooks.StartedChecker()(r)
	}})
	exporter := promhttp.HandlerFor(s.metrics.Registry, promhttp.HandlerOpts{})
	scrape := http.NewServeMux()
	scrape.HandleFunc("/metrics", func(w http.ResponseWriter, r *http.Request) {
		s.metrics.CertificateExpiry.Set(float64(s.serving.Current().Leaf.NotAfter.Unix()))
		exporter.ServeHTTP(w, r)
	})
	if err := servePlain(ctx, group, "--health-probe-bind-address", s.HealthAddress, health); err != nil {
		return err
	}
	if err := servePlain(ctx, group, "--metrics-bind-address", s.MetricsAddress, scrape); err != nil {
		return err
	}
	group.Go(func() error { return hooks.Start(ctx) })
	return nil
}

// closing makes the API server drop its pooled connections during the drain.
// A Service only redirects new ones.
func (s *server) closing(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.draining.Load() {
			w.Header().Set("Connection", "close")
		}
		next.ServeHTTP(w, r)
	})
}

func servePlain(ctx context.Context, group *errgroup.Group, flag, address string, handler http.Handler) error {
	if address == "0" || address == "" {
		return nil
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return fmt.Errorf("%s: %w", flag, err)
	}
	plain := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	context.AfterFunc(ctx, func() { _ = plain.Close() })
	group.Go(func() error {
		if err := plain.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	return nil
}
