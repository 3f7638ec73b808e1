package report

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/statute-dev/statute/internal/check"
)

// settles is how long a rule may be inactive without counting. Each start has
// a moment in which the dependency index has not synced.
const settles = time.Minute

// Coverage is what a log shows about a resource.
type Coverage string

// The states, of which the first that applies is given.
const (
	Blocked   Coverage = "findings"
	Unwatched Coverage = "unwatched"
	// Excepted means that Enforce would have denied a write but for an exception.
	Excepted Coverage = "excepted"
	// Inactive means that some rule could not have found anything.
	Inactive Coverage = "inactive"
	Clean    Coverage = "clean"
)

// Watch says for how long a resource was active.
type Watch struct {
	Record   string `json:"record"`
	Resource string `json:"resource"`
	// Policy, Mode and Modes are the latest ones.
	Policy   string          `json:"policy"`
	Mode     check.Mode      `json:"mode"`
	Modes    json.RawMessage `json:"modes,omitempty"`
	Coverage Coverage        `json:"state"`
	// Seconds is the time in that mode, and OtherModes has that in each earlier one.
	Seconds    int64                `json:"watchedSeconds"`
	OtherModes map[check.Mode]int64 `json:"secondsInOtherModes,omitempty"`
	Inactive   []string             `json:"inactive"`
}

// watching gathers the lines that say what was active, and when the log had holes.
type watching struct {
	filter Filter
	// end is the time of the last line.
	end      int64
	replicas map[string]*replica
	// holes has how many lines were dropped in each.
	holes map[period]int
}

// add also takes lines from outside of the period, which can cover its start or show that it has passed.
func (w *watching) add(l *line) {
	w.end = max(w.end, l.Time.UnixMilli())
	if l.Message == dropped && w.filter.admitsTime(l.Time) {
		w.holes[period{l.Since.UnixMilli(), l.Time.UnixMilli()}] = l.Count
	}
	if w.replicas[l.Replica] == nil {
		w.replicas[l.Replica] = &replica{first: math.MaxInt64, enrolments: map[enrolmentKey][]announcement{}}
	}
	w.replicas[l.Replica].add(l, w.filter)
}

func (w *watching) droppedLines() (count int) {
	for _, lines := range w.holes {
		count += lines
	}
	return count
}

// history is what all replicas said of one resource.
type history struct {
	Watch
	latest   int64
	active   periods
	inactive map[string]periods
	inMode   map[check.Mode]periods
	// stillInactive are the rules in the latest line.
	stillInactive string
}

func (w *watching) watches(verdicts map[string]Coverage) []Watch {
	histories := map[string]*history{}
	for name, r := range w.replicas {
		active, stale := r.active()
		end := func(int64) int64 { return r.last }
		if name == "" {
			active, end = periods{{math.MinInt64, math.MaxInt64}}, w.nextUpgrade
		}
		for key, announcements := range r.enrolments {
			if !admits(w.filter.Policy, key.policy) {
				continue
			}
			var enrolled periods
			for p, said := range spells(announcements, end) {
				if (periods{p}).within(w.filter.period()) != nil {
					histories[key.resource] = cmp.Or(histories[key.resource], &history{inactive: map[string]periods{}, inMode: map[check.Mode]periods{}})
					histories[key.resource].add(p, key.policy, said)
					enrolled = append(enrolled, p)
				}
			}
			if enrolled != nil {
				h := histories[key.resource]
				h.active = append(h.active, enrolled.union().within(active).without(stale[key.resource].union())...)
			}
		}
	}
	seen := w.filter.period().without(periods(slices.Collect(maps.Keys(w.holes))).union())
	var all []Watch
	for _, resource := range slices.Sorted(maps.Keys(histories)) {
		all = append(all, histories[resource].sum(resource, verdicts[resource], seen, periods{{math.MinInt64, w.end}}))
	}
	return all
}

// nextUpgrade is when a replica that has a name first shows itself after a time, or that time if one is running then.
func (w *watching) nextUpgrade(after int64) int64 {
	next := int64(math.MaxInt64)
	for name, r := range w.replicas {
		if name != "" && r.last > after {
			next = min(next, max(after, r.first))
		}
	}
	return next
}

func (h *history) add(p period, policy string, said standing) {
	if p.from > h.latest || p.from == h.latest && policy > h.Policy {
		h.latest, h.stillInactive = p.from, said.inactive
		h.Policy, h.Mode, h.Modes = policy, said.mode, json.RawMessage(said.modes)
	}
	h.inMode[said.mode] = append(h.inMode[said.mode], p)
	for reason := range strings.Lines(said.inactive) {
		h.inactive[reason] = append(h.inactive[reason], p)
	}
}

func (h *history) sum(resource string, verdict Coverage, seen, logged periods) Watch {
	w := h.Watch
	w.Record, w.Resource, w.Inactive = "resource", resource, []string{}
	active := h.active.union().within(seen)
	w.OtherModes = map[check.Mode]int64{}
	for mode, spans := range h.inMode {
		switch seconds := int64(active.within(logged).within(spans.union()).length() / time.Second); {
		case mode == w.Mode:
			w.Seconds = seconds
		case seconds > 0:
			w.OtherModes[mode] = seconds
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(h.inactive)) {
		if strings.Contains(h.stillInactive, reason) || h.inactive[reason].union().within(seen).within(logged).length() >= settles {
			w.Inactive = append(w.Inactive, strings.TrimSpace(reason))
		}
	}
	switch {
	case verdict != Blocked && active == nil:
		w.Coverage = Unwatched
	case verdict != "":
		w.Coverage = verdict
	case len(w.Inactive) > 0:
		w.Coverage = Inactive
	default:
		w.Coverage = Clean
	}
	return w
}
