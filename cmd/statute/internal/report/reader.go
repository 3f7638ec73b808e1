// Package report sums up decision logs and audit logs: what was denied, what
// Enforce would deny, and what has been watched without either.
package report

import (
	"cmp"
	"hash/maphash"
	"io"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/statute-dev/statute/cmd/statute/internal/finding"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/glob"
	"github.com/statute-dev/statute/policies"
)

// outcome is what became of a finding.
type outcome int

const (
	denied outcome = iota
	wouldDeny
	advisory
	exempt
	// excepted is for a finding that would pass anyway, and saved for one that would not.
	excepted
	saved
)

func outcomeOf(l *line, f check.Finding) outcome {
	switch {
	case f.Action == check.ActionDeny:
		return denied
	case f.Exempt || l.Decision == policies.Exempt:
		return exempt
	case f.Exception != "" && f.Advisory:
		return excepted
	case f.Exception != "":
		return saved
	case f.Advisory:
		return advisory
	}
	return wouldDeny
}

type tallyKey struct{ resource, check, user, policy string }

// seriesKey has no check for the calls that only edited.
type seriesKey struct {
	tallyKey
	outcome   outcome
	exception string
}

// Summariser takes logs in any order.
type Summariser struct {
	filter Filter
	seed   maphash.Seed
	// user is nil if the filter names none. hasSeenUser is true once a call has matched it.
	user        glob.List
	hasSeenUser bool

	totals     Totals
	series     map[seriesKey]*series
	tallies    map[tallyKey]*Tally
	lowerings  map[loweringKey]time.Time
	exceptions exceptions
	// named are the exceptions in enrolled lines, which are all that 0.2.0 says of them.
	named    sets.Set[exceptionKey]
	watching watching
}

// NewSummariser returns one that knows of some exceptions.
func NewSummariser(filter Filter, known []config.NamedException) *Summariser {
	r := &Summariser{
		filter:     filter,
		seed:       maphash.MakeSeed(),
		totals:     Totals{Record: "totals"},
		series:     map[seriesKey]*series{},
		tallies:    map[tallyKey]*Tally{},
		lowerings:  map[loweringKey]time.Time{},
		exceptions: exceptions{},
		named:      sets.New[exceptionKey](),
		watching:   watching{filter: filter, replicas: map[string]*replica{}, holes: map[period]int{}},
	}
	if filter.User != "" {
		r.user = glob.New(filter.User)
	}
	for _, e := range known {
		r.exceptions.explain(Exception{Name: e.Name, Policy: e.Policy, Reason: e.Reason, Until: string(e.Until)})
	}
	return r
}

// Read takes one log or export. After an error, the records before it still count.
func (r *Summariser) Read(source io.Reader) error {
	f := &finder{visit: r.add}
	_, err := io.Copy(f, source)
	err = cmp.Or(err, f.end())
	r.totals.Lines += f.lines
	r.totals.Skipped += f.skipped
	return err
}

// Records is how many lines of either log were found.
func (r *Summariser) Records() int { return r.totals.records }

// MissesUser reports whether the filter names a user who is nowhere in the log.
func (r *Summariser) MissesUser() bool { return r.user != nil && !r.hasSeenUser }

func (r *Summariser) add(record found) {
	r.totals.records++
	if e := record.event; e != nil {
		if r.isInPeriod(e.time()) {
			r.totals.AuditEvents++
			for _, call := range e.calls() {
				r.count(call, true)
			}
		}
		return
	}
	l := record.line
	if l.Unverified {
		r.totals.Unverified++
		return
	}
	r.watching.add(l)
	inPeriod := r.isInPeriod(l.Time)
	// What is repeated hourly holds for the start of the period too.
	holds := inPeriod || r.filter.admitsTime(l.Time.Add(enrolmentLasts))
	switch {
	case l.Message == admission && inPeriod:
		r.count(l, false)
	case l.Message == explained && holds:
		r.exceptions.explain(Exception{Name: l.Name, Policy: l.Policy, Reason: l.Reason, Until: l.Until, explained: l.Time})
	case l.Message == enrolled && inPeriod && l.Replica == "":
		for _, name := range l.Exceptions {
			r.named.Insert(exceptionKey{name, l.Policy})
		}
	case l.Message == enrolled && holds && l.MaxMode != check.Enforce && l.MaxMode != "":
		ceiling := loweringKey{crd: "*", change: "maxMode is " + string(l.MaxMode) + " in the config " + l.Config}
		r.lowerings[ceiling] = later(r.lowerings[ceiling], l.Time)
	}
}

// isInPeriod also notes the time in the totals.
func (r *Summariser) isInPeriod(at time.Time) bool {
	switch {
	case at.IsZero():
		return true
	case at.Before(r.filter.Since):
		r.totals.Earlier++
		return false
	case !r.filter.admitsTime(at):
		r.totals.Later++
		return false
	case r.totals.From.IsZero() || at.Before(r.totals.From):
		r.totals.From = at
	}
	r.totals.To = later(r.totals.To, at)
	return true
}

// count adds one to a counter however many conditions of the write had the finding.
func (r *Summariser) count(l *line, audited bool) {
	if !r.user.Admits(l.User) {
		return
	}
	r.hasSeenUser = true
	if !r.filter.narrow(l) {
		return
	}
	var keys []seriesKey
	resource := l.resource()
	for _, f := range l.Findings {
		key := seriesKey{tallyKey{resource, f.Check, l.User, f.Policy}, outcomeOf(l, f), f.Exception}
		if !slices.Contains(keys, key) {
			keys = append(keys, key)
			r.describe(key, l, f)
		}
	}
	if keys == nil && len(l.Edits) > 0 {
		keys = []seriesKey{{tallyKey: tallyKey{resource: resource, user: l.User}}}
	}
	if keys == nil {
		r.totals.Decisions++
		return
	}
	// Both logs must agree on the series in which a call leads.
	slices.SortFunc(keys, func(a, b seriesKey) int {
		return cmp.Or(cmp.Compare(a.check, b.check), cmp.Compare(a.policy, b.policy), cmp.Compare(a.outcome, b.outcome))
	})
	c := r.callOf(l)
	c.leads = true
	for _, key := range keys {
		if r.series[key] == nil {
			r.series[key] = &series{}
		}
		if audited {
			r.series[key].audited.add(c)
		} else {
			r.series[key].logged.add(c)
		}
		c.leads = false
	}
}

func (r *Summariser) callOf(l *line) call {
	type identity struct {
		uid, phase string
		at         int64
		// number tells apart the lines that have no UID.
		number int
	}
	id := identity{uid: l.UID, phase: l.Phase, at: l.Time.UnixNano()}
	if l.UID == "" {
		id.number = r.totals.records
	}
	c := call{second: uint32(max(0, l.Time.Unix())), identity: uint32(maphash.Comparable(r.seed, id)), dryRun: l.DryRun}
	if l.Name != "" {
		c.object = uint32(maphash.Comparable(r.seed, types.NamespacedName{Namespace: l.Namespace, Name: l.Name})) | 1
	}
	return c
}

// describe keeps the text of the latest call.
func (r *Summariser) describe(key seriesKey, l *line, f check.Finding) {
	t := r.tallies[key.tallyKey]
	if t == nil {
		t = &Tally{Record: "finding", Resource: key.resource, Check: key.check, User: key.user, Policy: key.policy, Exceptions: []string{}}
		r.tallies[key.tallyKey] = t
	}
	if !l.Time.Before(t.Last) {
		t.Last, t.Object, t.Message = l.Time, finding.Name(l.Namespace, l.Name), f.Message
		t.FieldManager = cmp.Or(l.FieldManager, t.FieldManager)
	}
	if f.Exception != "" {
		t.Exceptions = withItem(t.Exceptions, f.Exception)
	}
	if f.Check == loweredCheck && !l.DryRun {
		change, _, _ := strings.Cut(f.Message, ";")
		lowering := loweringKey{crd: l.Name, user: l.User, change: change}
		r.lowerings[lowering] = later(r.lowerings[lowering], l.Time)
	}
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
