package rule

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/internal/summary"
)

// Rule is some checks, and perhaps an edit, that go by the same facts.
type Rule[F any] struct {
	Name   string
	Checks []Check[F]
	Edit   Edit[F]
	CEL    CEL
}

// CEL is what a rule's checks share.
type CEL struct {
	// Passes is a short test that the usual request passes, and none with a finding.
	Passes cel.Expr
	// Changes, if it is given, is false only for a request that leaves alone all that the rule
	// evaluates, and so has no finding. The rules of one subresource must have the same.
	Changes cel.Expr
	// Decidable guards each check's Finds. A request that fails it is sent fail-open.
	Decidable cel.Expr
	Facts     cel.Facts
}

// Edit is the way in which a rule changes a request.
type Edit[F any] struct {
	Makes func(F) []jsonmap.Assignment
	CEL   EditCEL
}

// EditCEL says which requests are sent for an edit.
type EditCEL struct {
	// On, if it is given, reads options alone and says whether they ask for the edit.
	On cel.Expr
	// Sends matches at least the requests that it changes.
	Sends cel.Expr
	// Everywhere is true if it also applies in the namespaces that the config leaves out, and so needs a webhook of its own.
	Everywhere bool
	// Facts are those that only this edit needs.
	Facts cel.Facts
}

// Description is a rule without its Go, for the match conditions and the list of all checks.
type Description struct {
	Name string
	CEL
	Checks []CheckDescription
	Edit   EditCEL
}

// CheckDescription is one of its checks.
type CheckDescription struct {
	Name, Summary, Remedy string
	Denies                bool
	CheckCEL
}

// Describe leaves out all that depends on F.
func (r *Rule[F]) Describe() Description {
	d := Description{Name: r.Name, CEL: r.CEL, Edit: r.Edit.CEL}
	for _, c := range r.Checks {
		d.Checks = append(d.Checks, CheckDescription{c.Name, c.Summary, c.Remedy, c.Denies, c.CEL})
	}
	return d
}

// Options is a rule's part of the config.
type Options interface {
	// Name is the prefix of the rule's checks.
	Name() string
	// Limit is the highest mode that the rule may run in.
	Limit() check.Ceiling
	// Bind returns the rule for a target, or nil if it has nothing to do there.
	Bind(Target) *Bound
}

// Target is one version of a resource, or one of its subresources.
type Target struct {
	Resource    schema.GroupVersionResource
	Subresource string
	// Schema is empty but for its name if the resource has no CRD, or none that is known.
	Schema summary.Version
	// RequestKey is the annotation that asks this operator to reconcile, if it has one.
	RequestKey string
	// Status goes by the words of the policy's observed-generation rule, even if that is off.
	Status status.Reader
}

// IsStatus reports whether the target is a custom resource's /status.
func (t Target) IsStatus() bool { return t.Subresource == "status" && t.Schema.StatusSubresource }

// Bound is a rule at work on one target.
type Bound struct {
	Evaluate func(check.Request) []check.Finding
	Edit     func(check.Request) []jsonmap.Assignment
	// Options are what the rule's CEL needs to know about the target.
	Options func() cel.Options
}

// Bind joins the rule with what reads its facts. That returns false for a request that is none of the rule's business.
func (r *Rule[F]) Bind(read func(check.Request) (F, bool), options func() cel.Options) *Bound {
	evaluate := func(request check.Request) (findings []check.Finding) {
		facts, applies := read(request)
		if !applies {
			return nil
		}
		for _, c := range r.Checks {
			for _, violation := range heaviest(c.Finds(facts)) {
				findings = append(findings, c.Finding(violation))
			}
		}
		return findings
	}
	edit := func(request check.Request) []jsonmap.Assignment {
		if facts, applies := read(request); applies && r.Edit.Makes != nil {
			return r.Edit.Makes(facts)
		}
		return nil
	}
	return &Bound{Evaluate: evaluate, Edit: edit, Options: options}
}
