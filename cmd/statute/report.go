package main

import (
	"cmp"
	"errors"
	"io"
	"runtime/debug"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/statute-dev/statute/cmd/statute/internal/input"
	"github.com/statute-dev/statute/cmd/statute/internal/report"
	"github.com/statute-dev/statute/cmd/statute/internal/terminal"
)

func reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report [FILE...]",
		Short: "Show from logs what was denied, and what Enforce would deny",
		Long: "Show what was denied, and what Enforce would deny. It reads Statute's decision log and the API server's\n" +
			"audit log, also from a log store's JSON export. With --config, it knows which exceptions there are.",
		Args: oneStdin,
		Example: "  kubectl logs -n statute-system -l app.kubernetes.io/component=webhook --tail=-1 | statute report\n" +
			"  statute report --since 7d audit.log export.json",
	}
	flag, format := newConfigFlag(cmd), outputFlag(cmd)
	var filter report.Filter
	flags := cmd.Flags()
	flags.Var(&moment{at: &filter.Since}, "since", "leave out what is older: a duration such as 36h or 7d, a date, or an RFC 3339 time")
	flags.Var(&moment{at: &filter.Until}, "until", "leave out what is newer, given as for --since")
	flags.StringVar(&filter.Policy, "policy", "", "only this policy")
	flags.StringVarP(&filter.Namespace, "namespace", "n", "", "only writes in this namespace")
	flags.StringVar(&filter.User, "user", "", "only writes by this user, or by those that match this glob")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if len(paths) == 0 && (terminal.Is(cmd.InOrStdin()) || flag.path == input.Stdin) {
			return errors.New("give log files, or pipe `kubectl logs` into this command")
		} else if len(paths) == 0 {
			paths = []string{input.Stdin}
		}
		config, err := flag.read()
		if err != nil {
			return err
		}
		// What is kept of the calls is most of the heap, and has no pointers to follow.
		debug.SetGCPercent(40)
		reader := report.NewSummariser(filter, config.AllExceptions())
		problems := readLogs(cmd, reader, paths)
		if reader.Records() == 0 {
			return cmp.Or(problems, errors.New("no line is from Statute's decision log or the API server's audit log"))
		}
		if reader.MissesUser() {
			notice(cmd, "no write in the log is by a user who matches %q. Writes that conform are not logged.", filter.User)
		}
		summary := reader.Summary()
		if filter != (report.Filter{}) && len(summary.Tallies)+len(summary.Watches) == 0 {
			return errors.New("the filters select no finding and no watched resource; check their spelling and the period")
		}
		write := summary.WriteText
		if *format == "json" {
			write = summary.WriteJSON
		}
		return cmp.Or(write(cmd.OutOrStdout()), problems, findings(summary.Fails()))
	}
	return cmd
}

func readLogs(cmd *cobra.Command, reader *report.Summariser, paths []string) error {
	var problems []*input.Error
	for _, path := range paths {
		before := reader.Records()
		switch problem := input.Stream(path, cmd.InOrStdin(), reader.Read); {
		case problem != nil && errors.Is(problem, io.ErrUnexpectedEOF):
			notice(cmd, "%s is cut short; the lines before the cut are counted.", path)
		case problem != nil:
			problems = append(problems, problem)
		case len(paths) > 1 && reader.Records() == before:
			notice(cmd, "%s has no line of either log.", path)
		}
	}
	return input.Join(problems)
}

// moment is a flag for a time in the past.
type moment struct {
	text string
	at   *time.Time
}

func (m *moment) String() string { return m.text }
func (m *moment) Type() string   { return "time" }

func (m *moment) Set(text string) error {
	m.text = text
	for _, layout := range []string{time.RFC3339, time.DateOnly} {
		if at, err := time.Parse(layout, text); err == nil {
			*m.at = at
			return nil
		}
	}
	ago, err := time.ParseDuration(text)
	if days, inDays := strings.CutSuffix(text, "d"); inDays {
		ago, err = time.ParseDuration(days + "h")
		ago *= 24
	}
	if err != nil || ago <= 0 {
		return errors.New("want a duration such as 36h or 7d, a date such as 2026-03-01, or an RFC 3339 time")
	}
	*m.at = time.Now().Add(-ago)
	return nil
}
