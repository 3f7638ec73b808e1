// Package decisionlog writes the admission log: one JSON line for each call,
// and lines that say what is being watched.
package decisionlog

import (
	"io"
	"time"

	"github.com/go-logr/logr"
	"github.com/go-logr/zapr"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/webhook/review"
)

// Log is safe for concurrent use, and never samples.
type Log struct{ logger logr.Logger }

// New returns a log for the config with the given hash.
func New(w io.Writer, config string) Log {
	encoder := zapcore.NewJSONEncoder(zapcore.EncoderConfig{
		TimeKey:    "ts",
		MessageKey: "msg",
		EncodeTime: func(t time.Time, out zapcore.PrimitiveArrayEncoder) {
			out.AppendString(t.UTC().Format("2006-01-02T15:04:05.000Z"))
		},
	})
	core := zapcore.NewCore(encoder, zapcore.Lock(zapcore.AddSync(w)), zapcore.InfoLevel)
	// A failed write is the writer's to report.
	return Log{zapr.NewLogger(zap.New(core, zap.ErrorOutput(zapcore.AddSync(io.Discard)))).WithValues("config", config)}
}

// Of returns the log of one run of a server. What one says is active does not depend on the others.
func (l Log) Of(replica string) Log { return Log{l.logger.WithValues("replica", replica)} }

// Admission records one call. Whoever reaches the port chooses the request's text, so each field is cut.
func (l Log) Admission(phase policies.Phase, r review.Request, d policies.Decision) {
	findings, moreFindings := fittingFindings(d.Findings)
	edits, moreEdits := fittingEdits(d.Edits)
	fields := []any{
		"uid", cut(string(r.UID), maxWord),
		"phase", string(phase),
		"operation", cut(string(r.Operation), maxWord),
		"dryRun", r.DryRun,
		"user", cut(r.User, maxName),
		"fieldManager", cut(r.FieldManager, maxManager),
		"group", cut(r.Resource.Group, maxName),
		"version", cut(r.Resource.Version, maxWord),
		"resource", cut(r.Resource.Resource, maxWord),
		"subresource", cut(r.Subresource, maxWord),
		"namespace", cut(r.Namespace, maxWord),
		"name", cut(r.Name, maxName),
		"decision", string(d.Verdict()),
		"findings", findings,
		"edits", edits,
	}
	if omitted := moreFindings + moreEdits; omitted > 0 {
		fields = append(fields, "omitted", omitted)
	}
	if r.Unverified {
		fields = append(fields, "unverified", true)
	}
	l.logger.Info("admission", fields...)
}

// Enrolled records how a resource is governed.
func (l Log) Enrolled(e policies.Enrolment, maxMode check.Mode) {
	l.logger.Info("enrolled",
		"group", e.Resource.Group,
		"resource", e.Resource.Resource,
		"policy", cut(e.Policy, maxName),
		"mode", string(e.Mode),
		"maxMode", string(maxMode),
		"child", e.Child,
		"rules", list(e.Rules()),
		"modes", e.Modes,
		"includedNamespaces", fittingNames(e.Reach.Included),
		"excludedNamespaces", fittingNames(e.Reach.Excluded),
		"namespaceSelector", cut(e.Reach.Selector, maxMessage),
		"inactive", list(e.Inactive),
		"exceptions", fittingNames(e.Exceptions),
		"notices", fittingNames(e.Notices),
	)
}

// Exception records why one exists, and until when.
func (l Log) Exception(e config.NamedException) {
	l.logger.Info("exception",
		"name", cut(e.Name, maxName),
		"policy", cut(e.Policy, maxName),
		"mode", string(e.Mode),
		"reason", cut(e.Reason, maxMessage),
		"until", cut(string(e.Until), maxWord),
	)
}

// Activity is what a replica knows to be at work: all that it has enrolled, apart from Stale, until a time. A Reason says why nothing is.
type Activity struct {
	Until  time.Time
	Stale  []string
	Reason string
}

// SelfCheck records what is active.
func (l Log) SelfCheck(v Activity) {
	if v.Reason != "" {
		l.logger.Info("self-check", "inForce", false, "reason", v.Reason)
	} else {
		l.logger.Info("self-check", "inForce", true, "until", v.Until, "stale", list(v.Stale))
	}
}

// Stopped records that the replica is no longer active.
func (l Log) Stopped() { l.logger.Info("stopped") }

// Released records that a policy no longer governs a resource.
func (l Log) Released(e policies.Enrolment) {
	l.logger.Info("released", "group", e.Resource.Group, "resource", e.Resource.Resource, "policy", cut(e.Policy, maxName))
}

// Dropped records how many lines were lost, and since when.
func (l Log) Dropped(count int, since time.Time) {
	l.logger.Info("dropped", "count", count, "since", since)
}

// list makes an empty list print as [] instead of null.
func list[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}
