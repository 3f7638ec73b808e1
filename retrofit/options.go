package retrofit

import (
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/format"
)

// Name is that of the retrofit in the config, the logs and the metrics.
const Name = "retrofit"

const (
	// Label on a CRD switches the retrofit on.
	Label = "statute.dev/retrofit"
	// TranslateLabel switches that option on.
	TranslateLabel = Label + "-translate"
	// AssumeLabel does the same for assume.
	AssumeLabel = Label + "-assume"
	// Undoing is the value of Label from the start of an undo to its end.
	Undoing = "undoing"
)

// Options switches the retrofit on for a policy's CRDs.
type Options struct {
	check.Limited
	Translate   bool            `json:"translate"`
	Assume      bool            `json:"assume"`
	AssumeAfter format.Duration `json:"assumeAfter"`
}

const defaultAssumeAfter format.Duration = "2m"

// Default sets no ceiling.
func (o *Options) Default() {
	*o = Options{Limited: check.Unlimited(), AssumeAfter: defaultAssumeAfter}
}

// Validate refuses to assume at once.
func (o *Options) Validate() *format.Invalid { return o.AssumeAfter.Positive("assumeAfter") }
