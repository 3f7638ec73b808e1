// Package replay judges recorded traffic from files.
package replay

import (
	"errors"
	"fmt"
	"io"

	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/internal/finding"
	"github.com/statute-dev/statute/internal/input"
	"github.com/statute-dev/statute/internal/terminal"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/webhook"
)

// maxFaults is how many bad lines are named. A wrong file has nothing else.
const maxFaults = 20

// Options configures Run.
type Options struct {
	Snapshot *policies.Snapshot
	Phase    policies.Phase
	// JSON prints the decision log's own lines instead of text.
	JSON  bool
	Stdin io.Reader
	Out   io.Writer
}

// Run prints one line for each review and counts the verdicts. It goes on past
// what it cannot read, and returns those faults at the end.
func Run(o Options, paths []string) (map[policies.Verdict]int, error) {
	log := io.Discard
	if o.JSON {
		log = terminal.Writer{To: o.Out}
	}
	replayer, verdicts := webhook.NewReplayer(o.Snapshot, o.Phase, log), map[policies.Verdict]int{}
	var faults []error
	for _, path := range paths {
		bad := 0
		unreadable := input.EachLine(path, o.Stdin, webhook.MaxReviewBytes, func(line input.Line) {
			change, decision, err := replayer.Replay(line.Text)
			if line.TooLong {
				err = fmt.Errorf("the review is above %d MiB", webhook.MaxReviewBytes>>20)
			}
			if err != nil {
				if bad++; bad <= maxFaults {
					faults = append(faults, &input.Error{File: path, Line: line.Number, Err: err})
				}
				return
			}
			if verdicts[decision.Verdict()]++; !o.JSON {
				_, _ = fmt.Fprintln(o.Out, terminal.Line(fmt.Sprintf("%s:%d: %s", path, line.Number, describe(change, decision))))
			}
		})
		if faults = append(faults, unreadable); bad > maxFaults {
			faults = append(faults, fmt.Errorf("%s: %d more lines cannot be read; a recording has one AdmissionReview on each line", path, bad-maxFaults))
		}
	}
	return verdicts, errors.Join(faults...)
}

func describe(c policies.Change, d policies.Decision) string {
	resource := c.Resource.GroupResource().String()
	if c.Subresource != "" {
		resource += "/" + c.Subresource
	}
	text := fmt.Sprintf("%s: %s %s by %s", d.Verdict(), resource, finding.Name(types.NamespacedName{Namespace: c.Namespace, Name: c.Name}), c.User)
	for _, f := range d.Findings {
		text += " | " + f.Text()
	}
	for _, e := range d.Edits {
		text += " | " + e.Rule + " sets " + e.Path
	}
	return text
}
