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

	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/webhook/internal/review"
)

// Log is safe for concurrent use. It neither samples nor buffers, so a line is
// written before its response is sent.
type Log struct{ logger logr.Logger }

// New returns a log for the config with the given hash.
func New(w io.Writer, config string) Log {
	encoder := zapcore.NewJSONEncoder(zapcore.EncoderConfig{
		TimeKey: "ts", MessageKey: "msg",
		EncodeTime: func(t time.Time, out zapcore.PrimitiveArrayEncoder) {
			out.AppendString(t.UTC().Format("2006-01-02T15:04:05.000Z"))
		},
	})
	core := zapcore.NewCore(encoder, zapcore.Lock(zapcore.AddSync(w)), zapcore.InfoLevel)
	return Log{zapr.NewLogger(zap.New(core)).WithValues("config", config)}
}

// Admission records one call.
func (l Log) Admission(phase policies.Phase, r review.Request, d policies.Decision) {
	l.logger.Info("admission",
		"uid", string(r.UID), "phase", string(phase), "operation", string(r.Operation), "dryRun", r.DryRun,
		"user", r.User, "fieldManager", r.FieldManager,
		"group", r.Resource.Group, "version", r.Resource.Version, "resource", r.Resource.Resource, "subresource", r.Subresource,
		"namespace", r.Namespace, "name", r.Name,
		"decision", string(d.Verdict()), "findings", list(d.Findings), "edits", list(d.Edits))
}

// Enrolled records how a resource is governed.
func (l Log) Enrolled(e policies.Enrolment) {
	l.logger.Info("enrolled", "group", e.Resource.Group, "resource", e.Resource.Resource,
		"policy", e.Policy, "mode", string(e.Mode), "child", e.Child, "rules", list(e.Rules), "inactive", list(e.Inactive))
}

// Released records that a policy no longer governs a resource.
func (l Log) Released(e policies.Enrolment) {
	l.logger.Info("released", "group", e.Resource.Group, "resource", e.Resource.Resource, "policy", e.Policy)
}

// list makes an empty list print as [] instead of null.
func list[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}
