package report

import (
	"cmp"
	"iter"
	"slices"
	"time"
	"unique"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/glob"
)

// enrolmentLasts is how long an enrolled line holds. It is repeated hourly, so a longer gap is a hole in the log.
const enrolmentLasts = 65 * time.Minute

// replica is one run of a server. The lines of 0.2.0 and earlier do not say whose they are, and count as those of one.
type replica struct {
	// first is the time of its first line, and last the latest at which it can have been alive.
	first, last int64
	checks      []selfCheck
	enrolments  map[enrolmentKey][]announcement
}

// selfCheck holds until the next one, and at most until its end.
type selfCheck struct {
	period
	stale []string
}

type enrolmentKey struct{ resource, policy string }

type announcement struct {
	at       int64
	standing unique.Handle[standing]
}

// standing is what an enrolled or a released line says. The hourly repeats share one.
type standing struct {
	// ended is true too if it leaves out the namespace that the report is about.
	ended bool
	mode  check.Mode
	// modes is in JSON, and inactive has a line for each rule.
	modes, inactive string
}

func (r *replica) add(l *line, filter Filter) {
	at := l.Time.UnixMilli()
	r.first, r.last = min(r.first, at), max(r.last, at+1)
	switch l.Message {
	case selfChecked, stopped:
		c := selfCheck{period{at, at}, l.Stale}
		if until, _ := parseTime(l.Until); l.Active {
			c.to = until.UnixMilli()
		}
		r.checks = append(r.checks, c)
	case enrolled, released:
		key := enrolmentKey{l.resource(), l.Policy}
		r.enrolments[key] = append(r.enrolments[key], announcement{at, unique.Make(standingOf(l, filter.Namespace))})
	}
}

func standingOf(l *line, namespace string) standing {
	s := standing{ended: l.Message == released, mode: l.Mode, modes: string(l.Modes)}
	for _, inactive := range l.Inactive {
		s.inactive += inactive.Rule + " (" + inactive.Reason + ")\n"
	}
	if namespace == "" {
		return s
	}
	isCut := slices.Contains(l.Included, "…") || slices.Contains(l.Excluded, "…")
	s.ended = s.ended || glob.New(l.Excluded...).Match(namespace) || !isCut && !glob.New(l.Included...).Admits(namespace)
	if l.Selector != "" || isCut {
		s.inactive += "any rule, if the config leaves out this namespace, which the log does not show\n"
	}
	return s
}

// active returns when the replica reported its resources as active, and for each one when it made an exception of it.
func (r *replica) active() (all periods, stale map[string]periods) {
	// A stop goes after a check of the same millisecond.
	slices.SortStableFunc(r.checks, func(a, b selfCheck) int { return cmp.Compare(a.from, b.from) })
	stale = map[string]periods{}
	for i, c := range r.checks {
		if i+1 < len(r.checks) {
			c.to = min(c.to, r.checks[i+1].from)
		}
		r.last = max(r.last, c.to)
		all = append(all, c.period)
		for _, resource := range c.stale {
			stale[resource] = append(stale[resource], c.period)
		}
	}
	return all.union(), stale
}

// spells yields each time for which a policy governed a resource, with what its line said.
func spells(announcements []announcement, end func(from int64) int64) iter.Seq2[period, standing] {
	slices.SortStableFunc(announcements, func(a, b announcement) int { return cmp.Compare(a.at, b.at) })
	return func(yield func(period, standing) bool) {
		for i, a := range announcements {
			p := period{a.at, min(a.at+enrolmentLasts.Milliseconds(), end(a.at))}
			if i+1 < len(announcements) {
				p.to = min(p.to, announcements[i+1].at)
			}
			if said := a.standing.Value(); !said.ended && !yield(p, said) {
				return
			}
		}
	}
}
