// Package retrofit makes kstatus wait for a controller, with no change to that controller. It plans
// the edit of a CRD's schema, sets status.observedGeneration in status writes, and advises on both.
package retrofit

import (
	"slices"
	"strings"
	"time"

	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/internal/summary"
)

// Setup is one CRD, with what the config says about it.
type Setup struct {
	summary.CRD
	Policy string
	// Options is nil if that policy has none.
	Options *Options
	// EnrolledMode is empty if the CRD is not enrolled.
	EnrolledMode check.Mode
	// StampFromSetsStatus is true if stampFrom sets status.observedGeneration, and StampFromAssumes if to metadata.generation.
	StampFromSetsStatus, StampFromAssumes bool

	Health func(version string) health.Reader
	Status func(version string) status.Reader
}

// Mode is empty if the retrofit is off. The label asks for it whatever the CRD's mode is.
func (s Setup) Mode() check.Mode {
	switch {
	case s.Options == nil && s.isLabelled(Label):
		return check.Warn
	case s.Options == nil || !s.Options.IsEnabled():
		return ""
	case s.isLabelled(Label):
		return check.Warn.AtMost(check.Mode(s.Options.Mode))
	}
	return s.EnrolledMode.AtMost(check.Mode(s.Options.Mode))
}

// IsOn reports whether the config or the label asks for the retrofit.
func (s Setup) IsOn() bool { return s.Mode() != "" }

func (s Setup) isLabelled(key string) bool { return strings.EqualFold(s.Labels[key], "true") }

// HasLabel is true whatever its value is.
func (s Setup) HasLabel() bool {
	_, has := s.Labels[Label]
	return has
}

// Wish joins what the policy and the labels ask for.
func (s Setup) Wish() Wish {
	reader := s.Health("")
	byPolicy := s.IsOn() && s.Options != nil
	return Wish{
		Translate:    s.isLabelled(TranslateLabel) || byPolicy && s.Options.Translate,
		Assume:       s.isLabelled(AssumeLabel) || byPolicy && s.Options.Assume,
		Static:       reader.NeedsNoStatus(),
		KeepsHistory: reader.Habits.KeepsHistory,
	}
}

// Plans has what each version gets while the retrofit is on.
func (s Setup) Plans() []summary.Plan { return Plans(s.Schemas, s.Wish()) }

// Assumes reports whether a status write is taken to be about the stored generation. It goes by the stored schema, or else by stampFrom.
func (s Setup) Assumes(v summary.Version) bool {
	return v.Observed.Writable && (v.Retrofit.Added.Assume || v.Retrofit.IsRecorded && s.StampFromAssumes)
}

// AssumeAfter is how long a controller gets to write about a generation.
func (s Setup) AssumeAfter() time.Duration {
	if s.Options == nil {
		return defaultAssumeAfter.Value()
	}
	return s.Options.AssumeAfter.Value()
}

// OptionsAtWork names those that the CRD's status writes get now.
func (s Setup) OptionsAtWork() (names []string) {
	if slices.ContainsFunc(s.Schemas, func(v summary.Version) bool { return v.Retrofit.Added.Translate }) {
		names = append(names, "translate")
	}
	if slices.ContainsFunc(s.Schemas, s.Assumes) {
		names = append(names, "assume")
	}
	return names
}

// Progress says how much of the retrofit a stored CRD has.
type Progress string

// The stages. It is empty for a CRD that neither has the retrofit nor should.
const (
	Applied Progress = "applied"
	// Partial means that the CRD has all that it can take, which is not all.
	Partial Progress = "partial"
	// Missing means that the retrofit is on, and Statute has not edited the CRD.
	Missing Progress = "missing"
)

// Progress compares the stored schemas with the plans.
func (s Setup) Progress() Progress {
	if !s.IsOn() && !s.IsRetrofitted() {
		return ""
	}
	progress := Applied
	for i, plan := range s.Plans() {
		if s.IsOn() && !plan.Additions.Equal(s.Schemas[i].Retrofit.Added) {
			return Missing
		}
		if plan.LeftOut != "" {
			progress = Partial
		}
	}
	return progress
}
