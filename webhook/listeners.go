package webhook

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/net/netutil"
	"golang.org/x/sync/errgroup"
	certutil "k8s.io/client-go/util/cert"

	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/webhook/pipeline"
	"github.com/statute-dev/statute/webhook/registration"
	"github.com/statute-dev/statute/webhook/review"
	"github.com/statute-dev/statute/webhook/selfcheck"
)

// These bound what a client can make the server hold, beside review.Budget.
const (
	maxConnections = 512
	maxHeaderBytes = 16 << 10
	// patience is longer than a webhook's timeout, and than the self-check's.
	patience = 5 * time.Second
	// idle is longer than the API server keeps a connection, so that it never writes to one that is closing.
	idle = 2 * time.Minute
)

func (s *server) listen(ctx context.Context, group *errgroup.Group) error {
	_, portText, _ := net.SplitHostPort(s.WebhookAddress)
	if port, err := strconv.Atoi(portText); err != nil || port < 1 || port > 65535 {
		return fmt.Errorf("--webhook-bind-address %q: want [HOST]:PORT", s.WebhookAddress)
	}
	if _, err := s.tlsConfig(nil); err != nil {
		return err
	}
	// The webhook listens first, so that a replica which is ready can be reached.
	if err := serve(ctx, group, "--webhook-bind-address", s.WebhookAddress, s.hooks(), &tls.Config{GetConfigForClient: s.tlsConfig}); err != nil {
		return err
	}
	if err := serve(ctx, group, "--health-probe-bind-address", s.HealthAddress, s.probes(), nil); err != nil {
		return err
	}
	return serve(ctx, group, "--metrics-bind-address", s.MetricsAddress, s.exporter(), nil)
}

// tlsConfig is read for each connection, so that a renewed client CA needs no restart.
func (s *server) tlsConfig(*tls.ClientHelloInfo) (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12, Certificates: []tls.Certificate{*s.serving.Current()}}
	if s.ClientCAFile == "" {
		return config, nil
	}
	pool, err := certutil.NewPool(s.ClientCAFile)
	if err != nil {
		return nil, fmt.Errorf("--client-ca-file: %w", err)
	}
	config.ClientCAs, config.ClientAuth = pool, tls.RequireAndVerifyClientCert
	return config, nil
}

func (s *server) hooks() http.Handler {
	mux := http.NewServeMux()
	for _, failure := range review.Failures() {
		s.metrics.ReviewErrors.WithLabelValues(string(failure))
	}
	handle := func(path string, phase policies.Phase, evaluate evaluator) {
		answer := func(w http.ResponseWriter, r *http.Request) {
			s.endpoint(phase, s.handler(phase, evaluate, r.PathValue("token"))).ServeHTTP(w, r)
		}
		mux.HandleFunc("POST "+path, answer)
		mux.HandleFunc("POST "+path+"/{token}", answer)
	}
	handle(registration.RetrofitPath, policies.Mutating, (*pipeline.Snapshot).Retrofit)
	for _, phase := range policies.Phases() {
		handle(registration.Path(phase), phase, inPhase(phase))
		probe := s.endpoint(phase, selfcheck.Replica{Digest: s.ConfigDigest, IsStale: s.isStale, Retrofitted: s.retrofitted}.Handler(phase))
		probe.Answered = func(time.Duration) {}
		mux.Handle("POST "+registration.ProbePath(phase), probe)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.draining.Load() {
			// A Service only redirects new connections, so the API server is told to drop its pooled ones.
			w.Header().Set("Connection", "close")
		}
		mux.ServeHTTP(w, r)
	})
}

func (s *server) probes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("/healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok") })
	mux.HandleFunc("/readyz", func(w http.ResponseWriter, _ *http.Request) {
		switch {
		case s.draining.Load():
			http.Error(w, "shutting down", http.StatusInternalServerError)
		case s.snapshot.Load() == nil:
			http.Error(w, errNotReady.Error(), http.StatusInternalServerError)
		default:
			_, _ = io.WriteString(w, "ok")
		}
	})
	return mux
}

func (s *server) exporter() http.Handler {
	exporter := promhttp.HandlerFor(s.metrics.Registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4})
	mux := http.NewServeMux()
	mux.HandleFunc("/metrics", func(w http.ResponseWriter, r *http.Request) {
		s.metrics.CertificateExpiry.Set(float64(s.serving.Current().Leaf.NotAfter.Unix()))
		exporter.ServeHTTP(w, r)
	})
	return mux
}

// serve speaks HTTP/1.1 only, as the API server does through a Service. A connection then holds one request at a time.
func serve(ctx context.Context, group *errgroup.Group, flag, address string, handler http.Handler, secure *tls.Config) error {
	if address == "0" || address == "" {
		return nil
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return fmt.Errorf("%s: %w", flag, err)
	}
	listener = netutil.LimitListener(listener, maxConnections)
	if secure != nil {
		listener = tls.NewListener(listener, secure)
	}
	server := &http.Server{
		Handler:        handler,
		MaxHeaderBytes: maxHeaderBytes,
		ReadTimeout:    patience,
		WriteTimeout:   2 * patience,
		IdleTimeout:    idle,
		// The self-check reports a handshake that fails for the API server, and other clients' are noise.
		ErrorLog: log.New(io.Discard, "", 0),
	}
	group.Go(func() error {
		<-ctx.Done()
		last, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
		defer cancel()
		_ = server.Shutdown(last)
		return nil
	})
	group.Go(func() error {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	return nil
}
