// Package metrics defines what the server exports. No label names an object or a user.
package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/statute-dev/statute/retrofit/repair"
)

// Metrics is one server's set.
type Metrics struct {
	Registry *prometheus.Registry

	Decisions, Findings, Edits, ReviewErrors, RegistrationErrors *prometheus.CounterVec
	Duration                                                     *prometheus.HistogramVec
	Enrolled, Inactive, Entries, Coarse, Reachable, CAVerifies   *prometheus.GaugeVec
	Stale, ExceptionEnds                                         *prometheus.GaugeVec
	CertificateExpiry, Leader                                    prometheus.Gauge

	Dropped prometheus.Counter

	Retrofits *prometheus.GaugeVec
	repair.Metrics
}

// New registers the metrics with a registry of their own.
func New() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return with.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	gauge := func(name, help string, labels ...string) *prometheus.GaugeVec {
		return with.NewGaugeVec(prometheus.GaugeOpts{Name: name, Help: help}, labels)
	}
	return &Metrics{
		Registry:           registry,
		Decisions:          counter("statute_decisions_total", "Webhook calls by outcome.", "phase", "resource", "subresource", "decision"),
		Findings:           counter("statute_findings_total", "Findings by what was done about them.", "resource", "check", "action"),
		Edits:              counter("statute_edits_total", "Edits, applied or only logged.", "resource", "rule", "applied"),
		ReviewErrors:       counter("statute_review_errors_total", "Calls that got no decision.", "reason"),
		RegistrationErrors: counter("statute_registration_errors_total", "Failed attempts to register webhooks.", "phase"),
		Duration: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "statute_review_duration_seconds", Help: "Time to read and evaluate a review.",
			Buckets: prometheus.ExponentialBuckets(0.0001, 2.5, 12),
		}, []string{"phase"}),
		Enrolled:          gauge("statute_enrolled_resources", "Governed resources.", "policy", "mode"),
		Inactive:          gauge("statute_rule_inactive", "1 for each rule that cannot work on a resource.", "resource", "version", "rule", "reason"),
		Entries:           gauge("statute_registered_entries", "Webhooks that the leader registered.", "phase"),
		Coarse:            gauge("statute_registration_coarse_resources", "Resources sent every time and fail-open, because their match conditions did not fit.", "phase"),
		Stale:             gauge("statute_registration_stale", "1 if the webhooks are not those that this replica's config and the CRDs call for.", "phase"),
		ExceptionEnds:     gauge("statute_exception_end_timestamp_seconds", "When each exception that has an end stops lowering findings.", "policy", "exception"),
		Reachable:         gauge("statute_webhook_reachable", "1 if the API server's self-check call reached the webhook.", "phase"),
		CAVerifies:        gauge("statute_ca_verifies", "1 if the registered CA verifies the certificate that this replica serves.", "phase"),
		CertificateExpiry: gauge("statute_certificate_expiry_timestamp_seconds", "When the served certificate expires.").WithLabelValues(),
		Leader:            gauge("statute_leader", "1 on the replica that registers.").WithLabelValues(),
		Dropped:           counter("statute_decision_log_dropped_total", "Lines of the decision log that standard output did not take.").WithLabelValues(),
		Retrofits:         gauge("statute_retrofit_state", "1 for the state of each CRD that has the retrofit or should.", "resource", "state"),
		Metrics: repair.Metrics{
			Unstamped:       gauge("statute_retrofit_unstamped_objects", "Objects that the last repair could not update.", "resource"),
			RepairForbidden: gauge("statute_retrofit_repair_forbidden", "1 if the leader may not repair a resource's missed writes.", "resource"),
			Repairs:         counter("statute_retrofit_repairs_total", "Missed writes that the leader repaired.", "resource"),
		},
	}
}
