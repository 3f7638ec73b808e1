// Package replay evaluates recorded traffic from files.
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

// maxProblems is how many bad lines of a file are named. A wrong file has nothing else.
const maxProblems = 20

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
// what it cannot read, and returns those problems at the end.
func Run(o Options, paths []string) (map[policies.Verdict]int, error) {
	decisions := io.Discard
	if o.JSON {
		decisions = terminal.Writer{To: o.Out}
	}
	r := run{o, webhook.NewReplayer(o.Snapshot, o.Phase, decisions), map[policies.Verdict]int{}}
	var problems []*input.Error
	for _, path := range paths {
		problems = append(problems, r.file(path)...)
	}
	if len(r.verdicts) == 0 && problems == nil {
		return nil, errors.New("there is no review to evaluate; record some with `statute serve --record`")
	}
	return r.verdicts, input.Join(problems)
}

func (r run) file(path string) []*input.Error {
	var problems []*input.Error
	bad := 0
	unreadable := input.Stream(path, r.Stdin, func(content io.Reader) error {
		return input.EachLine(content, review.MaxBytes+len("\r\n"), func(number int, line []byte) error {
			err := r.line(path, number, bytes.TrimSpace(line))
			if err == nil {
				return nil
			}
			bad++
			if bad <= maxProblems {
				problems = append(problems, &input.Error{File: path, Line: number, Err: err})
			}
			return nil
		})
	})
	if bad > maxProblems {
		problems = append(problems, &input.Error{File: path, Err: fmt.Errorf("%d more lines cannot be read; a recording has one AdmissionReview on each line", bad-maxProblems)})
	}
	if unreadable != nil {
		problems = append(problems, unreadable)
	}
	return problems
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
