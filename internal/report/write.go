package report

import (
	"bytes"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/statute-dev/statute/internal/terminal"
)

// WriteJSON writes one line for each tally and watch, and the totals last.
func (s Summary) WriteJSON(w io.Writer) error {
	encoder := terminal.JSON(w)
	for _, t := range s.Tallies {
		if err := encoder.Encode(t); err != nil {
			return err
		}
	}
	for _, watch := range s.Watches {
		if err := encoder.Encode(watch); err != nil {
			return err
		}
	}
	return encoder.Encode(s.Totals)
}

// WriteText writes the tables that have rows, and the totals.
func (s Summary) WriteText(w io.Writer) error {
	blocking := [][]string{{"RESOURCE", "CHECK", "WRITER", "DENIED", "WOULD DENY", "LAST", "LAST OBJECT"}}
	passing := [][]string{{"RESOURCE", "CHECK", "WRITER", "ADVISORY", "EXEMPT", "LAST", "LAST OBJECT"}}
	for _, t := range s.Tallies {
		row := func(a, b int) []string {
			return []string{t.Resource, t.Check, t.User, strconv.Itoa(a), strconv.Itoa(b), clock(t.Last), t.Object}
		}
		if t.blocks() {
			blocking = append(blocking, row(t.Denied, t.WouldDeny))
		}
		if t.Advisory+t.Exempt > 0 {
			passing = append(passing, row(t.Advisory, t.Exempt))
		}
	}
	clean := [][]string{{"RESOURCE", "POLICY", "MODE", "WATCHED"}}
	inactive := [][]string{{"RESOURCE", "POLICY", "MODE", "WATCHED", "INACTIVE"}}
	for _, watch := range s.Watches {
		row := []string{watch.Resource, watch.Policy, string(watch.Mode), duration.HumanDuration(time.Duration(watch.Seconds) * time.Second)}
		switch watch.State {
		case Clean:
			clean = append(clean, row)
		case Inactive:
			inactive = append(inactive, append(row, strings.Join(watch.Inactive, ", ")))
		case Blocked:
		}
	}
	var out bytes.Buffer
	section := func(title string, rows [][]string) {
		if len(rows) > 1 {
			out.WriteString(title + "\n")
			_ = terminal.Table(&out, rows)
			out.WriteString("\n")
		}
	}
	section("Denied, or would be denied under Enforce:", blocking)
	section("Findings that Enforce lets pass:", passing)
	section("Watched, with nothing that Enforce would deny:", clean)
	section("Watched with no such finding, but a rule was inactive and could not find any:", inactive)
	fmt.Fprintf(&out, "%d lines: %d decisions, %d repeated, %d skipped", s.Totals.Lines, s.Totals.Decisions, s.Totals.Repeated, s.Totals.Skipped)
	if !s.Totals.From.IsZero() {
		fmt.Fprintf(&out, "; from %s to %s", clock(s.Totals.From), clock(s.Totals.To))
	}
	_, err := fmt.Fprintln(w, out.String())
	return err
}

func clock(t time.Time) string { return t.UTC().Format(time.RFC3339) }
