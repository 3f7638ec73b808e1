package retrofit

import (
	"maps"

	"github.com/statute-dev/statute/policies/internal/cel"
	"github.com/statute-dev/statute/policies/internal/check"
	"github.com/statute-dev/statute/policies/internal/status"
)

// Stamper returns the reader for a marked version's /status, or nil. Where the
// author's own slot has a default, the API server would undo any stamp.
func Stamper(t check.Target) check.Reader {
	r := t.Schema.Retrofit
	if !t.IsStatus() || !r.Added.Any() || r.SlotDefault != nil {
		return nil
	}
	return &stamper{t}
}

type stamper struct{ target check.Target }

// write is a write to /status, or an object at rest as an empty patch would write it.
type write struct {
	status.Write
	*stamper
}

func (s *stamper) Read(c check.Change) check.Facts {
	w := write{s.target.Status().Read(c.Object, c.Old), s}
	if w.Status == nil {
		return nil
	}
	return w
}

// addedSlot is false if storage prunes the slot, as it can while a CRD is changed by hand.
func (s *stamper) addedSlot() bool {
	return s.target.Schema.Retrofit.Added.Slot && s.target.Schema.Top.Writable
}

func (s *stamper) hasPlaceholder() bool {
	return s.target.Schema.Retrofit.Added.Placeholder && s.target.Schema.Top.Writable
}

func (s *stamper) Options() cel.Options {
	initial := without(s.target.Schema.Initial)
	options := s.target.Status().Options()
	maps.Copy(options, cel.Options{
		"addedSlot":          cel.Bool(s.addedSlot()),
		"hasPlaceholder":     cel.Bool(s.hasPlaceholder()),
		"yieldsToGeneration": cel.Bool(s.target.StampsGeneration),
		"hasInitialStatus":   cel.Bool(len(initial) > 0),
		"initialStatus":      cel.Any(initial),
	})
	return options
}
