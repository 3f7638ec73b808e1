// Package report sums up decision logs: what was denied, what Enforce would
// deny, and what has been watched without either.
package report

import (
	"cmp"
	"hash/maphash"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/internal/finding"
	"github.com/statute-dev/statute/internal/input"
	"github.com/statute-dev/statute/policies"
)

// MaxLineBytes is far above the longest line that the server writes.
const MaxLineBytes = 4 << 20

// Tally counts the calls in which one writer met one check on one resource.
type Tally struct {
	Record   string `json:"record"`
	Resource string `json:"resource"`
	Check    string `json:"check"`
	User     string `json:"user"`

	Denied    int `json:"denied"`
	WouldDeny int `json:"wouldDeny"`
	Advisory  int `json:"advisory"`
	Exempt    int `json:"exempt"`

	// Last, Object and Message are those of the latest call.
	Last    time.Time `json:"last"`
	Object  string    `json:"object"`
	Message string    `json:"message"`
}

func (t Tally) blocks() bool { return t.Denied+t.WouldDeny > 0 }

// Totals says how much of the input was used.
type Totals struct {
	Record    string `json:"record"`
	Lines     int    `json:"lines"`
	Decisions int    `json:"decisions"`
	// Skipped lines are broken, or not from the decision log.
	Skipped int `json:"skipped"`
	// Repeated lines were in more than one dump of the log.
	Repeated int       `json:"repeated"`
	From     time.Time `json:"from,omitzero"`
	To       time.Time `json:"to,omitzero"`
}

// Summary is the whole report.
type Summary struct {
	Tallies []Tally
	Watches []Watch
	Totals  Totals
}

// Blocks reports whether anything was denied, or would be under Enforce.
func (s Summary) Blocks() bool { return slices.ContainsFunc(s.Tallies, Tally.blocks) }

type tallyKey struct{ resource, check, user string }

// Reader takes lines in any order.
type Reader struct {
	totals  Totals
	tallies map[tallyKey]*Tally
	events  map[string][]event
	seed    maphash.Seed
	seen    map[uint64]bool
}

// NewReader returns an empty reader.
func NewReader() *Reader {
	return &Reader{
		totals: Totals{Record: "totals"}, tallies: map[tallyKey]*Tally{}, events: map[string][]event{},
		seed: maphash.MakeSeed(), seen: map[uint64]bool{},
	}
}

// Add reads one line.
func (r *Reader) Add(raw input.Line) {
	r.totals.Lines++
	l, ok := parse(raw.Text)
	if !ok {
		r.totals.Skipped++
		return
	}
	if r.totals.From.IsZero() || !l.Time.IsZero() && l.Time.Before(r.totals.From) {
		r.totals.From = l.Time
	}
	if l.Time.After(r.totals.To) {
		r.totals.To = l.Time
	}
	if l.Message != "admission" {
		r.events[l.resource()] = append(r.events[l.resource()], eventOf(l))
		return
	}
	if sum := maphash.Bytes(r.seed, l.text); l.UID != "" && len(l.Findings) > 0 {
		if r.seen[sum] {
			r.totals.Repeated++
			return
		}
		r.seen[sum] = true
	}
	r.totals.Decisions++
	r.count(l)
}

// count adds one to a counter however many conditions of the write had the finding.
func (r *Reader) count(l line) {
	counted := map[*int]bool{}
	for _, f := range l.Findings {
		key := tallyKey{l.resource(), f.Check, l.User}
		if r.tallies[key] == nil {
			r.tallies[key] = &Tally{Record: "finding", Resource: key.resource, Check: key.check, User: key.user}
		}
		t := r.tallies[key]
		counter := &t.WouldDeny
		switch {
		case f.Action == policies.ActionDeny:
			counter = &t.Denied
		case f.Exempt || l.Decision == policies.Exempt:
			counter = &t.Exempt
		case f.Advisory:
			counter = &t.Advisory
		}
		if counted[counter] {
			continue
		}
		counted[counter] = true
		*counter++
		if !l.Time.Before(t.Last) {
			t.Last, t.Object, t.Message = l.Time, finding.Name(types.NamespacedName{Namespace: l.Namespace, Name: l.Name}), f.Message
		}
	}
}

// Summary returns the report on the lines so far.
func (r *Reader) Summary() Summary {
	s := Summary{Totals: r.totals}
	blocked := map[string]bool{}
	for _, t := range r.tallies {
		s.Tallies, blocked[t.Resource] = append(s.Tallies, *t), blocked[t.Resource] || t.blocks()
	}
	slices.SortFunc(s.Tallies, func(a, b Tally) int {
		return cmp.Or(cmp.Compare(a.Resource, b.Resource), cmp.Compare(a.Check, b.Check), cmp.Compare(a.User, b.User))
	})
	for _, resource := range slices.Sorted(maps.Keys(r.events)) {
		if w, ok := watchOf(resource, r.events[resource], r.totals.To, blocked[resource]); ok {
			s.Watches = append(s.Watches, w)
		}
	}
	return s
}
