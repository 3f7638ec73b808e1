// Package conduct grades what a running controller did with one object.
package conduct

import (
	"iter"
	"slices"
	"strconv"

	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/text"
)

// Stage is what was being done to the object.
type Stage uint8

// The stages, in their order.
const (
	// Converging follows the creation and the update.
	Converging Stage = iota
	Requesting
	Idling
)

// Step is one version of the object.
type Step struct {
	Object map[string]any
	Stage  Stage
}

// Trial is all that was seen.
type Trial struct {
	Steps []Step
	// Unhandled says how a request was left, if it was not acknowledged.
	Unhandled string
}

// moment is a step as a careful reader sees it.
type moment struct {
	Step
	health.Reading
	// looksReady is what kstatus concludes.
	looksReady bool
	generation int64
	// reported is true once the controller has spoken about this generation.
	reported bool
}

func (m moment) isReady() bool { return m.reported && m.State == health.Ready }

func (m moment) details() check.Details {
	return check.Details{"generation": strconv.FormatInt(m.generation, 10), "state": text.Show(m.Message)}
}

// History is a trial, read once.
type History struct {
	moments   []moment
	unhandled string
}

// Read judges each step. A status without a generation counts once it differs from the one that the generation began with.
func Read(t Trial, reader health.Reader) History {
	h := History{unhandled: t.Unhandled}
	var inherited any
	spoke := false
	for i, step := range t.Steps {
		m := moment{Step: step, Reading: reader.Read(step.Object), looksReady: health.Kstatus(step.Object).Status == kstatus.CurrentStatus}
		m.generation, _ = jsonmap.Map(step.Object, "metadata")["generation"].(int64)
		if i == 0 || m.generation != h.moments[i-1].generation {
			inherited, spoke = step.Object["status"], false
		}
		spoke = spoke || !jsonmap.Equal(step.Object["status"], inherited)
		silent := m.State == health.Silent || m.State == health.Stale
		m.reported = !silent && (m.Dated || spoke || m.Regardless)
		h.moments = append(h.moments, m)
	}
	return h
}

// Ready reports whether the controller has called the latest generation ready, and still does.
func (h History) Ready() bool { return len(h.moments) > 0 && h.moments[len(h.moments)-1].isReady() }

// generations yields the moments of each generation.
func (h History) generations() iter.Seq[[]moment] {
	return func(yield func([]moment) bool) {
		for rest := h.moments; len(rest) > 0; {
			end := slices.IndexFunc(rest, func(m moment) bool { return m.generation != rest[0].generation })
			if end < 0 {
				end = len(rest)
			}
			if !yield(rest[:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}
