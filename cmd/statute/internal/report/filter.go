package report

import (
	"math"
	"slices"
	"time"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/policies"
)

// Filter narrows a report. What is zero sets no limit.
type Filter struct {
	Policy, Namespace string
	// User is a glob.
	User         string
	Since, Until time.Time
}

func admits(wanted, value string) bool { return wanted == "" || wanted == value }

func (f Filter) admitsTime(at time.Time) bool {
	return at.IsZero() || !at.Before(f.Since) && (f.Until.IsZero() || at.Before(f.Until))
}

// isForTeam is true if it leaves out some calls of its period.
func (f Filter) isForTeam() bool { return f.Policy+f.Namespace+f.User != "" }

// narrow takes other policies' findings out of a call, and reports whether it still counts.
func (f Filter) narrow(l *line) bool {
	l.Findings = slices.DeleteFunc(l.Findings, func(one check.Finding) bool { return !admits(f.Policy, one.Policy) })
	l.Edits = slices.DeleteFunc(l.Edits, func(one policies.Edit) bool { return !admits(f.Policy, one.Policy) })
	return admits(f.Namespace, l.Namespace) && (f.Policy == "" || len(l.Findings)+len(l.Edits) > 0)
}

func (f Filter) period() periods {
	p := period{f.Since.UnixMilli(), math.MaxInt64}
	if !f.Until.IsZero() {
		p.to = f.Until.UnixMilli()
	}
	return periods{p}
}
