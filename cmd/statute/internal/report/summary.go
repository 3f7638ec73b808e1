package report

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// Counts divides findings by what became of them.
type Counts struct {
	Denied    int `json:"denied"`
	WouldDeny int `json:"wouldDeny"`
	Advisory  int `json:"advisory"`
	Exempt    int `json:"exempt"`
	Excepted  int `json:"excepted"`
}

func (c *Counts) add(o outcome) {
	*[...]*int{denied: &c.Denied, wouldDeny: &c.WouldDeny, advisory: &c.Advisory, exempt: &c.Exempt, excepted: &c.Excepted, saved: &c.Excepted}[o]++
}

func (c Counts) blocks() bool { return c.Denied+c.WouldDeny > 0 }

// Tally counts the calls in which one writer met one check on one resource.
type Tally struct {
	Record   string `json:"record"`
	Resource string `json:"resource"`
	Check    string `json:"check"`
	User     string `json:"user"`
	Policy   string `json:"policy"`
	Counts
	// DryRuns is how many of those calls were one.
	DryRuns    int      `json:"dryRuns"`
	Exceptions []string `json:"exceptions"`

	// These are those of the latest call.
	FieldManager string    `json:"fieldManager"`
	Last         time.Time `json:"last"`
	Object       string    `json:"object"`
	Message      string    `json:"message"`
}

// Day sums up the tallies for one date, in UTC.
type Day struct {
	Record string `json:"record"`
	Date   string `json:"date"`
	Counts
}

const loweredCheck = "policy/lowered"

type loweringKey struct{ crd, user, change string }

// Lowering says who last lowered a CRD's mode in one way. The CRD is "*" for maxMode.
type Lowering struct {
	Record  string    `json:"record"`
	CRD     string    `json:"crd"`
	User    string    `json:"user"`
	Message string    `json:"message"`
	Last    time.Time `json:"last"`
}

// Totals says how much of the input was used.
type Totals struct {
	Record      string `json:"record"`
	Lines       int    `json:"lines"`
	Decisions   int    `json:"decisions"`
	AuditEvents int    `json:"auditEvents"`
	// Skipped lines are broken, or from neither log.
	Skipped int `json:"skipped"`
	// Repeated decisions were in both logs, or in more than one dump.
	Repeated int `json:"repeated"`
	// Earlier records are from before the period, and Later ones from after it.
	Earlier int `json:"earlier"`
	Later   int `json:"later,omitempty"`
	// Unverified decisions were on reviews that did not come from the API server.
	Unverified int `json:"unverified,omitempty"`
	// Dropped is how many lines the server could not write.
	Dropped int       `json:"dropped"`
	From    time.Time `json:"from,omitzero"`
	To      time.Time `json:"to,omitzero"`

	records int
}

// Summary is the whole report.
type Summary struct {
	Tallies    []Tally
	Watches    []Watch
	Days       []Day
	Lowerings  []Lowering
	Exceptions []Exception
	Totals     Totals
}

// Fails reports whether anything was denied, would be under Enforce, or was never active.
func (s Summary) Fails() bool {
	return slices.ContainsFunc(s.Tallies, Tally.blocks) || slices.ContainsFunc(s.Watches, func(w Watch) bool { return w.Coverage == Unwatched })
}

// Summary ends the reading.
func (r *Summariser) Summary() Summary {
	s := Summary{Days: r.countCalls()}
	verdicts := map[string]Coverage{}
	for key := range r.series {
		if key.outcome == saved {
			verdicts[key.resource] = Excepted
		}
	}
	for _, t := range r.tallies {
		s.Tallies = append(s.Tallies, *t)
		if t.blocks() {
			verdicts[t.Resource] = Blocked
		}
	}
	slices.SortFunc(s.Tallies, func(a, b Tally) int {
		return cmp.Or(cmp.Compare(a.Resource, b.Resource), cmp.Compare(a.Check, b.Check), cmp.Compare(a.User, b.User), cmp.Compare(a.Policy, b.Policy))
	})
	for key, last := range r.lowerings {
		s.Lowerings = append(s.Lowerings, Lowering{Record: "lowered", CRD: key.crd, User: key.user, Message: key.change, Last: last})
	}
	slices.SortFunc(s.Lowerings, func(a, b Lowering) int {
		return cmp.Or(a.Last.Compare(b.Last), cmp.Compare(a.CRD, b.CRD), cmp.Compare(a.User, b.User), cmp.Compare(a.Message, b.Message))
	})
	for key := range r.named {
		r.exceptions.of(key)
	}
	// That one team has not used an exception does not make it unused.
	s.Exceptions = r.exceptions.sorted(r.filter.isForTeam())
	s.Watches = r.watching.watches(verdicts)
	s.Totals = r.totals
	s.Totals.Dropped = r.watching.droppedLines()
	return s
}

// countCalls fills in the counters, and returns those of the days.
func (r *Summariser) countCalls() []Day {
	const secondsPerDay = 24 * 60 * 60
	byMidnight := map[uint32]*Counts{}
	for key, calls := range r.series {
		tally := r.tallies[key.tallyKey]
		r.totals.Repeated += calls.each(func(c call) {
			r.totals.Decisions += c.decisions()
			if tally == nil {
				return
			}
			tally.add(key.outcome)
			if c.dryRun {
				tally.DryRuns++
			}
			if key.exception != "" {
				r.exceptions.of(exceptionKey{key.exception, key.policy}).use(key.user, time.Unix(int64(c.second), 0).UTC())
			}
			midnight := c.second - c.second%secondsPerDay
			if byMidnight[midnight] == nil {
				byMidnight[midnight] = &Counts{}
			}
			byMidnight[midnight].add(key.outcome)
		})
	}
	// Those are the lines without a time.
	delete(byMidnight, 0)
	var days []Day
	for _, midnight := range slices.Sorted(maps.Keys(byMidnight)) {
		days = append(days, Day{Record: "day", Date: time.Unix(int64(midnight), 0).UTC().Format(time.DateOnly), Counts: *byMidnight[midnight]})
	}
	return days
}
