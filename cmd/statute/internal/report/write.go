package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/statute-dev/statute/cmd/statute/internal/terminal"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/retrofit"
)

// WriteJSON writes one line for each record, and the totals last.
func (s Summary) WriteJSON(w io.Writer) error {
	return cmp.Or(
		terminal.JSONLines(w, s.Tallies),
		terminal.JSONLines(w, s.Watches),
		terminal.JSONLines(w, s.Days),
		terminal.JSONLines(w, s.Lowerings),
		terminal.JSONLines(w, s.Exceptions),
		terminal.JSON(w).Encode(s.Totals),
	)
}

// section is a table with a title.
type section struct {
	title string
	rows  [][]string
}

func newSection(title string, columns ...string) *section {
	return &section{title, [][]string{columns}}
}

func (s *section) add(cells ...string) { s.rows = append(s.rows, cells) }

// WriteText writes the tables that have rows, and the totals.
func (s Summary) WriteText(w io.Writer) error {
	var out bytes.Buffer
	for _, one := range slices.Concat(s.tallySections(), s.watchSections(), s.historySections()) {
		if len(one.rows) > 1 {
			out.WriteString(one.title + "\n")
			_ = terminal.Table(&out, one.rows)
			out.WriteString("\n")
		}
	}
	_, err := fmt.Fprintln(w, out.String()+s.Totals.String())
	return err
}

func (s Summary) tallySections() []*section {
	blocking := newSection("Denied, or would be denied under Enforce:", "RESOURCE", "CHECK", "WRITER", "FIELD MANAGER", "DENIED", "WOULD DENY", "DRY RUNS", "LAST", "LAST OBJECT")
	passing := newSection("Findings that Enforce lets pass:", "RESOURCE", "CHECK", "WRITER", "FIELD MANAGER", "ADVISORY", "EXEMPT", "EXCEPTED", "LAST", "LAST OBJECT")
	for _, t := range s.Tallies {
		if t.blocks() {
			blocking.add(t.Resource, t.Check, t.User, t.FieldManager, strconv.Itoa(t.Denied), strconv.Itoa(t.WouldDeny), strconv.Itoa(t.DryRuns), clock(t.Last), t.Object)
		}
		if t.Advisory+t.Exempt+t.Excepted > 0 {
			passing.add(t.Resource, t.Check, t.User, t.FieldManager, strconv.Itoa(t.Advisory), strconv.Itoa(t.Exempt), strconv.Itoa(t.Excepted), clock(t.Last), t.Object)
		}
	}
	return []*section{blocking, passing}
}

func (s Summary) watchSections() []*section {
	columns := []string{"RESOURCE", "POLICY", "MODE", "WATCHED"}
	sections := map[Coverage]*section{
		Unwatched: newSection("Never active, so a violation would have left no line; run `statute doctor`:", columns...),
		Excepted:  newSection("Watched, and Enforce would deny writes but for an exception:", columns...),
		Clean:     newSection("Watched, with nothing that Enforce would deny:", columns...),
		Inactive:  newSection("Watched with no such finding, but a rule was inactive and could not find any:", append(columns, "INACTIVE")...),
	}
	for _, watch := range s.Watches {
		cells := []string{watch.Resource, watch.Policy, watch.modes(), watch.times()}
		if watch.Coverage == Inactive {
			cells = append(cells, strings.Join(watch.Inactive, ", "))
		}
		if watch.Coverage != Blocked {
			sections[watch.Coverage].add(cells...)
		}
	}
	return []*section{sections[Unwatched], sections[Excepted], sections[Clean], sections[Inactive]}
}

// times is the time in the latest mode, and then that in each other.
func (w Watch) times() string {
	spell := func(seconds int64) string { return duration.HumanDuration(time.Duration(seconds) * time.Second) }
	text := spell(w.Seconds)
	for _, mode := range slices.Sorted(maps.Keys(w.OtherModes)) {
		text += ", and " + spell(w.OtherModes[mode]) + " in " + string(mode)
	}
	return text
}

// modes names the rules that run below the resource's mode.
func (w Watch) modes() string {
	var byRule map[string]check.Mode
	_ = json.Unmarshal(w.Modes, &byRule)
	text := string(w.Mode)
	for _, rule := range slices.Sorted(maps.Keys(byRule)) {
		if rule != retrofit.Name && w.Mode.AtMost(byRule[rule]) != w.Mode {
			text += ", " + rule + " in " + string(byRule[rule])
		}
	}
	return text
}

func (s Summary) historySections() []*section {
	days := newSection("Findings by day (UTC):", "DAY", "DENIED", "WOULD DENY", "ADVISORY", "EXEMPT", "EXCEPTED")
	for _, d := range s.Days {
		days.add(d.Date, strconv.Itoa(d.Denied), strconv.Itoa(d.WouldDeny), strconv.Itoa(d.Advisory), strconv.Itoa(d.Exempt), strconv.Itoa(d.Excepted))
	}
	lowered := newSection("Modes that were lowered:", "CRD", "BY", "LAST", "CHANGE")
	for _, l := range s.Lowerings {
		lowered.add(l.CRD, l.User, clock(l.Last), l.Message)
	}
	exceptions := newSection("Exceptions:", "NAME", "USES", "LAST", "BY", "UNTIL", "REASON")
	for _, e := range s.Exceptions {
		uses := strconv.Itoa(e.Uses)
		if e.Uses == 0 {
			uses = "unused"
		}
		exceptions.add(strings.TrimPrefix(e.Policy+"/"+e.Name, "/"), uses, clock(e.Last), strings.Join(e.Users, ", "), e.Until, e.Reason)
	}
	return []*section{days, lowered, exceptions}
}

// String is the last line of the text.
func (t Totals) String() string {
	text := fmt.Sprintf("%d lines: %d decisions, %d repeated, %d skipped", t.Lines, t.Decisions, t.Repeated, t.Skipped)
	if t.AuditEvents > 0 {
		text += fmt.Sprintf(", %d audit events", t.AuditEvents)
	}
	if t.Earlier > 0 {
		text += fmt.Sprintf(", %d before --since", t.Earlier)
	}
	if t.Later > 0 {
		text += fmt.Sprintf(", %d after --until", t.Later)
	}
	if !t.From.IsZero() {
		text += fmt.Sprintf("; from %s to %s", clock(t.From), clock(t.To))
	}
	if t.Unverified > 0 {
		text += fmt.Sprintf("\n%d reviews did not come through the registered webhooks, and are left out.", t.Unverified)
	}
	if t.Dropped > 0 {
		text += fmt.Sprintf("\nThe server dropped %d lines. That time does not count as watched.", t.Dropped)
	}
	return text
}

func clock(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339)
}
