package main

import (
	"cmp"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/statute-dev/statute/internal/input"
	"github.com/statute-dev/statute/internal/report"
	"github.com/statute-dev/statute/internal/terminal"
)

func reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "report [FILE...]", Short: "Show from decision logs what was denied, and what Enforce would deny",
		Example: "  kubectl logs -n statute-system -l app.kubernetes.io/component=webhook --tail=-1 | statute report",
	}
	output := outputFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 && terminal.Is(cmd.InOrStdin()) {
			return errors.New("give log files, or pipe `kubectl logs` into this command")
		} else if len(args) == 0 {
			args = []string{input.Stdin}
		}
		reader := report.NewReader()
		var faults []error
		for _, path := range args {
			if err := input.EachLine(path, cmd.InOrStdin(), report.MaxLineBytes, reader.Add); errors.Is(err, io.ErrUnexpectedEOF) {
				notice(cmd, "%s is cut short; the lines before the cut are counted.", path)
			} else {
				faults = append(faults, err)
			}
		}
		summary := reader.Summary()
		if totals := summary.Totals; totals.Lines > 0 && totals.Skipped == totals.Lines {
			faults = append(faults, errors.New("no line is from Statute's decision log"))
		}
		write := summary.WriteText
		if *output == "json" {
			write = summary.WriteJSON
		}
		return cmp.Or(write(cmd.OutOrStdout()), errors.Join(faults...), findings(summary.Blocks()))
	}
	return cmd
}
