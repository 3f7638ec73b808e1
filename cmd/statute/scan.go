package main

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/spf13/cobra"

	"github.com/statute-dev/statute/internal/finding"
	"github.com/statute-dev/statute/internal/scan"
	"github.com/statute-dev/statute/internal/terminal"
)

func scanCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "scan [CRD...]", Short: "Judge the CRDs and objects of a live cluster",
		Long: "Judge the CRDs and objects of a live cluster, in all namespaces unless -n is given.\n" +
			"A CRD that is not enrolled is judged by the default rules.",
		Example:           "  statute scan --config values.yaml\n  statute scan widgets.example.com -n shop --threshold 1m",
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	var scanner scan.Scanner
	readConfig, kubectl, output := configFlag(cmd), kubectlFlags(cmd), outputFlag(cmd)
	flags := cmd.Flags()
	flags.DurationVar(&scanner.Threshold, "threshold", 10*time.Minute, "how long a generation or a request may wait for its controller, by the API server's clock")
	flags.BoolVar(&scanner.EnrolledOnly, "enrolled", false, "pass over CRDs that are not enrolled")
	flags.StringSliceVar(&scanner.ExcludeNamespaces, "exclude-namespaces", []string{"kube-system"}, "namespaces that are not judged")
	everywhere := flags.BoolP("all-namespaces", "A", false, "ignore -n")
	interval := flags.Duration("interval", 0, "keep running, with this pause between scans, and export the counts")
	address := flags.String("metrics-bind-address", ":8080", "with --interval, the address of /metrics and /healthz, or 0 for none")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if *interval < 0 || scanner.Threshold < 0 {
			return errors.New("--interval and --threshold cannot be negative")
		}
		if scanner.Config, err = readConfig(); err != nil {
			return err
		}
		if scanner.Client, err = connect(cmd, kubectl); err != nil {
			return err
		}
		if scanner.Names = args; !*everywhere {
			scanner.Namespace = *kubectl.Namespace
		}
		p := &scanPrinter{cmd: cmd, format: *output, status: terminal.NewStatus(cmd.ErrOrStderr())}
		scanner.Progress = func(done, total int, resource string, objects int) {
			p.status.Show(fmt.Sprintf("[%d/%d] %d objects of %s", done, total, objects, resource))
		}
		if *interval == 0 {
			return cmp.Or(p.finish(scanner.Run(cmd.Context(), p.emit)), findings(p.found))
		}
		var listener net.Listener
		if *address != "0" {
			if listener, err = new(net.ListenConfig).Listen(cmd.Context(), "tcp", *address); err != nil {
				return fmt.Errorf("--metrics-bind-address: %w", err)
			}
		}
		monitor := &scan.Monitor{Scanner: &scanner, Interval: *interval, Emit: p.emit, Done: func(rows []*scan.Row, err error) {
			complain(cmd.ErrOrStderr(), p.finish(rows, err))
		}}
		return monitor.Run(cmd.Context(), listener)
	}
	return cmd
}

type scanPrinter struct {
	cmd    *cobra.Command
	format string
	status terminal.Status
	found  bool
	err    error
}

func (p *scanPrinter) emit(f finding.Finding) {
	p.status.Clear()
	p.found, p.err = p.found || f.Counts(), cmp.Or(p.err, writeFinding(p.cmd.OutOrStdout(), p.format, f))
}

func (p *scanPrinter) finish(rows []*scan.Row, err error) error {
	p.status.Clear()
	if err = cmp.Or(err, p.err); err != nil {
		return err
	}
	if p.format == "text" {
		return scan.WriteTable(p.cmd.OutOrStdout(), rows)
	}
	for _, row := range rows {
		err = cmp.Or(err, terminal.JSON(p.cmd.OutOrStdout()).Encode(row))
	}
	return err
}
