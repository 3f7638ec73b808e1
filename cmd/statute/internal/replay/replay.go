// Package replay judges recorded traffic from files.
package replay

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/statute-dev/statute/cmd/statute/internal/finding"
	"github.com/statute-dev/statute/cmd/statute/internal/input"
	"github.com/statute-dev/statute/cmd/statute/internal/terminal"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/webhook"
	"github.com/statute-dev/statute/webhook/pipeline"
	"github.com/statute-dev/statute/webhook/review"
)

// maxFaults is how many bad lines of a file are named. A wrong file has nothing else.
const maxFaults = 20

// Options configures Run.
type Options struct {
	Snapshot *pipeline.Snapshot
	Phase    policies.Phase
	// JSON prints the decision log's own lines instead of text.
	JSON  bool
	Stdin io.Reader
	Out   io.Writer
}

type run struct {
	Options
	replayer *webhook.Replayer
	verdicts map[policies.Verdict]int
}

// Run prints one line for each review and counts the verdicts. It goes on past
// what it cannot read, and returns those faults at the end.
func Run(o Options, paths []string) (map[policies.Verdict]int, error) {
	decisions := io.Discard
	if o.JSON {
		decisions = terminal.Writer{To: o.Out}
	}
	r := run{o, webhook.NewReplayer(o.Snapshot, o.Phase, decisions), map[policies.Verdict]int{}}
	var faults []*input.Error
	for _, path := range paths {
		faults = append(faults, r.file(path)...)
	}
	if len(r.verdicts) == 0 && faults == nil {
		return nil, errors.New("there is no review to judge; record some with `statute serve --record`")
	}
	return r.verdicts, input.Join(faults)
}

func (r run) file(path string) []*input.Error {
	var faults []*input.Error
	bad := 0
	unreadable := input.Stream(path, r.Stdin, func(content io.Reader) error {
		return input.EachLine(content, review.MaxBytes+len("\r\n"), func(number int, line []byte) error {
			err := r.line(path, number, bytes.TrimSpace(line))
			if err == nil {
				return nil
			}
			bad++
			if bad <= maxFaults {
				faults = append(faults, &input.Error{File: path, Line: number, Err: err})
			}
			return nil
		})
	})
	if bad > maxFaults {
		faults = append(faults, &input.Error{File: path, Err: fmt.Errorf("%d more lines cannot be read; a recording has one AdmissionReview on each line", bad-maxFaults)})
	}
	if unreadable != nil {
		faults = append(faults, unreadable)
	}
	return faults
}

func (r run) line(path string, number int, line []byte) error {
	if len(line) == 0 {
		return nil
	}
	if !input.IsText(line) {
		return input.ErrEncoding
	}
	change, decision, err := r.replayer.Replay(line)
	if err != nil {
		return err
	}
	r.verdicts[decision.Verdict()]++
	if !r.JSON {
		_, _ = fmt.Fprintln(r.Out, terminal.Line(fmt.Sprintf("%s:%d: %s", path, number, describe(change, decision))))
	}
	return nil
}

func describe(c check.Request, d policies.Decision) string {
	resource := strings.TrimSuffix(c.Resource.GroupResource().String()+"/"+c.Subresource, "/")
	text := fmt.Sprintf("%s: %s %s by %s", d.Verdict(), resource, finding.Name(c.Namespace, c.Name), c.User)
	for _, f := range d.Findings {
		text += " | " + f.Text()
		if f.Exception != "" {
			text += " (exception " + f.Exception + ")"
		}
	}
	for _, e := range d.Edits {
		text += " | " + e.Rule + " sets " + e.Path
	}
	return text
}
