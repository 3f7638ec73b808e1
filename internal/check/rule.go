package check

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/internal/summary"
)

// Options is a rule's part of the config.
type Options interface {
	// Name is the prefix of the rule's checks.
	Name() string
	// Limit is the highest mode that the rule may run in.
	Limit() Ceiling
	// Bind returns the rule for a target, or nil if it has nothing to do there.
	Bind(Target) Reader
}

// Reader is a rule's options joined with one target. It reads the facts that the rule's checks and edits go by.
type Reader interface {
	Read(Request) Facts
	// Options are what the rule's CEL needs to know about the target.
	Options() cel.Options
}

// RuleCEL is the CEL that a rule's checks share.
type RuleCEL struct {
	Rule  string
	Facts cel.Facts
	// Passes is a short test that the usual write passes, and no write with a finding.
	Passes cel.Expr
	// Changes, if it is given, is false only for a write that leaves alone all that the rule
	// judges, and so has no finding. The rules of one subresource must have the same.
	Changes cel.Expr
	// Decidable guards FindsCEL. A write that fails it is sent fail-open.
	Decidable cel.Expr
}

// Target is one version of a resource, or one of its subresources.
type Target struct {
	Resource    schema.GroupVersionResource
	Subresource string
	// Schema is empty but for its name if the resource has no CRD, or none that is known.
	Schema summary.Version
	// RequestKey is the annotation that asks this operator to reconcile, if it has one.
	RequestKey string
	Status     status.Reader
	Reader     health.Reader
	// AtRest is true if what is judged is an object, and not a write.
	AtRest bool
	// Implied is true if the config does not have the rule, and a command makes its checks all the same.
	Implied bool
}

// IsStatus reports whether the target is a custom resource's /status.
func (t Target) IsStatus() bool { return t.Subresource == "status" && t.Schema.StatusSubresource }
