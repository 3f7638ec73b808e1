package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"sigs.k8s.io/yaml"

	"github.com/statute-dev/statute/cmd/statute/internal/terminal"
)

// output remembers a failed write, so that no command can succeed after one.
type output struct {
	to  io.Writer
	err error
}

func (o *output) Write(p []byte) (int, error) {
	n, err := o.to.Write(p)
	o.err = cmp.Or(o.err, err)
	return n, err
}

// Fd lets a command find out whether it writes to a terminal.
func (o *output) Fd() uintptr {
	if file, ok := o.to.(*os.File); ok {
		return file.Fd()
	}
	return math.MaxInt32
}

// unwatched is standard output for a command that copes with failed writes itself.
func unwatched(cmd *cobra.Command) io.Writer {
	if o, ok := cmd.OutOrStdout().(*output); ok {
		return o.to
	}
	return cmd.OutOrStdout()
}

func complain(w io.Writer, err error) {
	if err == nil {
		return
	}
	for line := range strings.Lines(terminal.Lines(strings.ReplaceAll(err.Error(), "\t", "  "))) {
		if line != "\n" {
			_, _ = fmt.Fprintln(w, "statute: "+strings.TrimSuffix(line, "\n"))
		}
	}
}

// notice tells the user something that is not part of the output.
func notice(cmd *cobra.Command, format string, args ...any) {
	_, _ = fmt.Fprintln(cmd.ErrOrStderr(), terminal.Line(fmt.Sprintf(format, args...)))
}

// printRecord writes one line, as text or as JSON. run reports a failed write.
func printRecord(cmd *cobra.Command, format string, record fmt.Stringer) {
	if format == "json" {
		_ = terminal.JSON(cmd.OutOrStdout()).Encode(record)
	} else {
		_, _ = fmt.Fprintln(cmd.OutOrStdout(), terminal.Line(record.String()))
	}
}

// printDocuments writes Kubernetes objects as JSON Lines, or else as a YAML stream.
func printDocuments(cmd *cobra.Command, format string, documents ...[]byte) error {
	for _, document := range documents {
		text := terminal.Line(string(document)) + "\n"
		if format != "json" {
			converted, err := yaml.JSONToYAML([]byte(text))
			if err != nil {
				return err
			}
			text = "---\n" + string(converted)
		}
		if _, err := io.WriteString(cmd.OutOrStdout(), text); err != nil {
			return err
		}
	}
	return nil
}
