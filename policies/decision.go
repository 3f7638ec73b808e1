package policies

import (
	"slices"
	"strings"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/jsonmap"
)

// Phase is a phase of admission.
type Phase string

// Edits are made in the mutating phase, and findings in the validating one.
const (
	Mutating   Phase = "mutating"
	Validating Phase = "validating"
)

// Phases lists both, in the order in which a write meets them.
func Phases() []Phase { return []Phase{Mutating, Validating} }

// Verdict sums up a decision.
type Verdict string

// The verdicts.
const (
	Allowed Verdict = "allowed"
	Exempt  Verdict = "exempt"
	Audited Verdict = "audited"
	Edited  Verdict = "edited"
	Warned  Verdict = "warned"
	Denied  Verdict = "denied"
)

// Decision is the outcome for one write in one phase.
type Decision struct {
	Findings []check.Finding
	Edits    []Edit
}

// Edit is one change to the object.
type Edit struct {
	Policy  string `json:"policy"`
	Rule    string `json:"rule"`
	Path    string `json:"path"`
	Applied bool   `json:"applied"`

	exempt     bool
	assignment jsonmap.Assignment
}

// NewEdits returns one for each assignment. In Audit they are only logged.
func NewEdits(policy, rule string, mode check.Mode, assignments []jsonmap.Assignment) (edits []Edit) {
	for _, a := range assignments {
		edits = append(edits, Edit{Policy: policy, Rule: rule, Path: a.At.String(), Applied: mode != check.Audit, assignment: a})
	}
	return edits
}

// Applied returns the assignments of the edits that are.
func Applied(edits []Edit) (assignments []jsonmap.Assignment) {
	for _, e := range edits {
		if e.Applied {
			assignments = append(assignments, e.assignment)
		}
	}
	return assignments
}

// Verdict returns the strongest thing that was done.
func (d Decision) Verdict() Verdict {
	reached := map[Verdict]bool{}
	for _, f := range d.Findings {
		reached[Denied] = reached[Denied] || f.Action == check.ActionDeny
		reached[Warned] = reached[Warned] || f.Action == check.ActionWarn
		reached[Audited] = reached[Audited] || !f.Exempt
		reached[Exempt] = true
	}
	for _, e := range d.Edits {
		reached[Edited] = reached[Edited] || e.Applied
		reached[Audited] = reached[Audited] || !e.exempt
		reached[Exempt] = true
	}
	for _, verdict := range []Verdict{Denied, Warned, Edited, Audited, Exempt} {
		if reached[verdict] {
			return verdict
		}
	}
	return Allowed
}

// Denial is the text of the refusal, or empty.
func (d Decision) Denial() string { return strings.Join(d.texts(check.ActionDeny), "\n") }

// Warnings are the texts to send to the client.
func (d Decision) Warnings() []string { return d.texts(check.ActionWarn) }

// texts ends with whom to ask about what is denied, or will be.
func (d Decision) texts(action check.Action) []string {
	var texts, contacts []string
	add := func(to *[]string, text string) {
		if !slices.Contains(*to, text) {
			*to = append(*to, text)
		}
	}
	for _, f := range d.Findings {
		if f.Action != action {
			continue
		}
		add(&texts, f.Public().Text())
		if f.Contact != "" && !f.Advisory && (action == check.ActionDeny || d.Verdict() != Denied) {
			add(&contacts, check.ContactLine(f.Contact))
		}
	}
	return append(texts, contacts...)
}

// Patch holds the applied edits.
func (d Decision) Patch() []jsonmap.Operation { return jsonmap.Patch(Applied(d.Edits)) }
