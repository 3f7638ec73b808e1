package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericclioptions"

	"github.com/statute-dev/statute/cmd/statute/internal/finding"
	"github.com/statute-dev/statute/cmd/statute/internal/openreports"
	"github.com/statute-dev/statute/cmd/statute/internal/scan"
	"github.com/statute-dev/statute/cmd/statute/internal/terminal"
)

type scanOptions struct {
	scan.Scanner
	config                  *configFlag
	kubectl                 *genericclioptions.ConfigFlags
	format                  *string
	everywhere, all         bool
	interval                time.Duration
	address                 string
	reportName, reportOwner string
	storeReports            bool

	cmd     *cobra.Command
	status  terminal.Status
	reports *openreports.Collector
	// lines are the findings in text, which follow the table.
	lines bytes.Buffer
	found bool
}

func scanCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "scan [CRD...]",
		Short: "Show what is enrolled, and check the objects of a live cluster",
		Long: "Evaluate the CRDs and objects of a live cluster, in all namespaces unless -n is given.\n" +
			"Without --config, the installed one is used. A CRD that is not enrolled is evaluated by the default rules.",
		Example: "  statute scan\n  statute scan widgets.example.com -n shop --threshold 1m",
	}
	o := &scanOptions{cmd: cmd, config: newConfigFlag(cmd), kubectl: kubectlFlags(cmd), format: outputFlag(cmd, "openreports")}
	cmd.ValidArgsFunction = completer{o.kubectl}.crds
	flags := cmd.Flags()
	flags.DurationVar(&o.Threshold, "threshold", 10*time.Minute, "how long a generation or a request may wait for its controller, by the API server's clock")
	flags.BoolVar(&o.EnrolledOnly, "enrolled", false, "pass over CRDs that are neither enrolled nor retrofitted")
	flags.BoolVar(&o.all, "all", false, "in text, list those CRDs and their findings, and not only their number")
	flags.StringSliceVar(&o.ExcludeNamespaces, "exclude-namespaces", []string{"kube-system"}, "namespaces that are not evaluated")
	flags.BoolVarP(&o.everywhere, "all-namespaces", "A", false, "ignore -n")
	flags.DurationVar(&o.interval, "interval", 0, "keep running, with this pause between scans, and export the counts")
	flags.StringVar(&o.address, "metrics-bind-address", ":8080", "with --interval, the address of /metrics and /healthz, or 0 for none")
	flags.BoolVar(&o.storeReports, "store-reports", false, "keep the findings in the cluster, as reports of openreports.io")
	flags.StringVar(&o.reportOwner, "report-owner", "", "ClusterRole with which those reports are deleted")
	flags.StringVar(&o.reportName, "report-name", "statute", "name of those reports")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		if err := o.complete(names); err != nil {
			return err
		}
		if o.interval > 0 {
			return o.monitor()
		}
		err := o.finish(o.Run(cmd.Context(), o.emit))
		return cmp.Or(err, findings(o.found))
	}
	return cmd
}

func (o *scanOptions) complete(names []string) (err error) {
	o.Names = names
	o.CountsOthers = *o.format == "text" && len(names) == 0 && !o.all && o.interval == 0 && !o.storeReports
	if !o.everywhere {
		o.Namespace = *o.kubectl.Namespace
	}
	switch {
	case o.interval < 0 || o.Threshold < 0:
		return errors.New("--interval and --threshold cannot be negative")
	case o.storeReports && (len(names) > 0 || o.Namespace != ""):
		return errors.New("--store-reports replaces all reports, so it cannot be limited to some CRDs or one namespace")
	}
	if o.Client, err = connect(o.cmd, o.kubectl); err != nil {
		return err
	}
	settings, err := o.config.readOrInstalled(o.Client)
	if err != nil {
		return err
	}
	if o.Doctor, err = newDoctor(o.Client, o.kubectl, o.config); err != nil {
		return err
	}
	o.Config, o.Unattended = settings.Config, o.interval > 0
	if excluded := settings.Chart.Registration.ExcludeNamespaces; excluded != nil && !o.cmd.Flags().Changed("exclude-namespaces") {
		o.ExcludeNamespaces = excluded
	}
	o.reports = openreports.NewCollector(o.reportName)
	o.status = terminal.NewStatus(o.cmd.ErrOrStderr())
	o.Progress = func(done, total int, resource string, objects int) {
		o.status.Show(fmt.Sprintf("[%d/%d] %d objects of %s", done, total, objects, resource))
	}
	return nil
}

func (o *scanOptions) monitor() (err error) {
	ctx, stop := interruptible(o.cmd)
	defer stop()
	var listener net.Listener
	if o.address != "0" {
		if listener, err = new(net.ListenConfig).Listen(ctx, "tcp", o.address); err != nil {
			return fmt.Errorf("--metrics-bind-address: %w", err)
		}
	}
	o.cmd.SetContext(ctx)
	monitor := &scan.Monitor{Scanner: &o.Scanner, Interval: o.interval, Emit: o.emit, Done: func(rows []*scan.Row, err error) {
		complain(o.cmd.ErrOrStderr(), o.finish(rows, err))
	}}
	return monitor.Run(ctx, listener)
}

func (o *scanOptions) emit(f finding.Located) {
	o.status.Clear()
	o.found = o.found || f.Counts()
	if o.storeReports || *o.format == "openreports" {
		o.reports.Add(f)
	}
	// run reports a failed write.
	switch *o.format {
	case "text":
		_ = f.Write(&o.lines, false)
	case "json":
		_ = f.Write(o.cmd.OutOrStdout(), true)
	}
}

func (o *scanOptions) finish(rows []*scan.Row, err error) error {
	defer o.lines.Reset()
	o.status.Clear()
	reports := o.reports.Finish(rows, o.Client.Now())
	o.reports = openreports.NewCollector(o.reportName)
	if err != nil {
		return err
	}
	if err := o.print(rows, reports); err != nil || !o.storeReports {
		return err
	}
	return openreports.Store(o.cmd.Context(), o.Client, reports, o.reportOwner)
}

func (o *scanOptions) printText(rows []*scan.Row) error {
	objects := 0
	var listed, others []*scan.Row
	for _, row := range rows {
		objects += row.Objects
		if row.IsChosen() || !o.CountsOthers {
			listed = append(listed, row)
		} else {
			others = append(others, row)
			o.found = o.found || row.Findings > 0
		}
	}
	if others != nil {
		o.lines.WriteString(scan.SumUp(others) + "\n")
	}
	err := scan.WriteTable(o.cmd.OutOrStdout(), listed)
	// run reports a failed write.
	_, _ = fmt.Fprintf(o.cmd.OutOrStdout(), "\n%sObjects evaluated: %d\n", o.lines.Bytes(), objects)
	return err
}

func (o *scanOptions) print(rows []*scan.Row, reports []*openreports.Report) error {
	switch *o.format {
	case "text":
		return o.printText(rows)
	case "json":
		return terminal.JSONLines(o.cmd.OutOrStdout(), rows)
	}
	for _, one := range reports {
		document, err := json.Marshal(one)
		if err == nil {
			err = printDocuments(o.cmd, "yaml", document)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
