package report

import (
	"slices"
	"time"

	"github.com/statute-dev/statute/policies"
)

// vouchesFor is how long one enrolled line shows that Statute was watching.
// The line is repeated hourly, so a longer gap is an outage or a hole in the log.
const vouchesFor = 65 * time.Minute

// State is what a log shows about a resource.
type State string

// A resource is clean only if no rule was inactive, since an inactive rule finds nothing.
const (
	Clean    State = "clean"
	Inactive State = "inactive"
	Blocked  State = "findings"
)

// Watch says for how long a resource was governed.
type Watch struct {
	Record   string `json:"record"`
	Resource string `json:"resource"`
	// Policy and Mode are the latest ones.
	Policy   string        `json:"policy"`
	Mode     policies.Mode `json:"mode"`
	State    State         `json:"state"`
	Seconds  int64         `json:"watchedSeconds"`
	Inactive []string      `json:"inactive"`
}

type event struct {
	at       time.Time
	released bool
	policy   string
	mode     policies.Mode
	inactive []string
}

func eventOf(l line) event {
	e := event{at: l.Time, released: l.Message == "released", policy: l.Policy, mode: l.Mode}
	for _, inactive := range l.Inactive {
		e.inactive = append(e.inactive, inactive.Rule+" ("+inactive.Reason+")")
	}
	return e
}

// settles is how long a rule may be inactive without counting. Each start has
// a moment in which the dependency index has not synced.
const settles = time.Minute

func watchOf(resource string, events []event, end time.Time, blocked bool) (Watch, bool) {
	slices.SortStableFunc(events, func(a, b event) int { return a.at.Compare(b.at) })
	w := Watch{Record: "resource", Resource: resource, State: Clean, Inactive: []string{}}
	var watched time.Duration
	// current has the latest line of each policy that governs the resource.
	current, inactiveFor := map[string]event{}, map[string]time.Duration{}
	for i, e := range events {
		if delete(current, e.policy); !e.released {
			current[e.policy], w.Policy, w.Mode = e, e.policy, e.mode
		}
		next := end
		if i+1 < len(events) {
			next = events[i+1].at
		}
		var longest time.Duration
		for _, c := range current {
			span := max(0, min(next.Sub(e.at), c.at.Add(vouchesFor).Sub(e.at)))
			longest = max(longest, span)
			for _, reason := range c.inactive {
				if inactiveFor[reason] += span; i+1 == len(events) {
					inactiveFor[reason] += settles
				}
			}
		}
		watched += longest
	}
	for reason, span := range inactiveFor {
		if span >= settles {
			w.Inactive, w.State = append(w.Inactive, reason), Inactive
		}
	}
	if slices.Sort(w.Inactive); blocked {
		w.State = Blocked
	}
	w.Seconds = int64(watched / time.Second)
	return w, slices.ContainsFunc(events, func(e event) bool { return !e.released })
}
