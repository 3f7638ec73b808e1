package conform

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/statute-dev/statute/cmd/statute/internal/terminal"
)

// Moment is something that conform did, or else a version of the object.
type Moment struct {
	At     time.Duration
	Action string

	Generation int64
	// Status sums up what the controller wrote, and Kstatus is what that reader concluded.
	Status, Kstatus string
}

// Timeline prints moments, and leaves out each version that reads as the one before.
type Timeline struct {
	To io.Writer

	last Moment
}

// Print writes at most one line.
func (t *Timeline) Print(m Moment) {
	text := m.Action
	if text == "" {
		text = fmt.Sprintf("  generation %d  kstatus: %-10s  %s", m.Generation, m.Kstatus, m.Status)
	}
	seconds := m.At.Seconds()
	m.At = 0
	if m != t.last {
		t.last = m
		_, _ = fmt.Fprintf(t.To, "%5.1fs  %s\n", seconds, terminal.Line(text))
	}
}

// summary has the generations and the conditions, as in "observedGeneration=2 Ready=True@2".
func summary(o *unstructured.Unstructured) string {
	fields, _ := o.Object["status"].(map[string]any)
	var words []string
	if observed := fields["observedGeneration"]; observed != nil {
		words = append(words, fmt.Sprint("observedGeneration=", observed))
	}
	conditions, _ := fields["conditions"].([]any)
	for _, item := range conditions {
		c, _ := item.(map[string]any)
		word := fmt.Sprintf("%v=%v", c["type"], c["status"])
		if c["observedGeneration"] != nil {
			word += fmt.Sprint("@", c["observedGeneration"])
		}
		words = append(words, word)
	}
	if len(fields) == 0 {
		return "no status"
	}
	return cmp.Or(strings.Join(words, " "), "no generation and no conditions")
}
