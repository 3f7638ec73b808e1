// Package governance checks how the config and a CRD's labels fit the cluster.
package governance

import (
	"strings"

	"github.com/statute-dev/statute/internal/check"
)

// ModeLabel on a CRD enrols it, or overrides its policy's mode.
const ModeLabel = "statute.dev/mode"

const modeLabelPath = "metadata.labels[" + ModeLabel + "]"

// Matching is how the config takes one CRD.
type Matching struct {
	Policy string
	// Shadowed names the later policies that match too.
	Shadowed []string
	Labels   map[string]string
}

// LabelledMode returns the mode that a CRD's labels ask for, if they name one.
func LabelledMode(labels map[string]string) (check.Mode, bool) {
	for _, mode := range check.Audit.Values() {
		if strings.EqualFold(mode, labels[ModeLabel]) {
			return check.Mode(mode), true
		}
	}
	return "", false
}
