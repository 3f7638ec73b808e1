package retrofitting

import (
	"maps"
	"slices"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/internal/summary"
	"github.com/statute-dev/statute/retrofit"
)

// Stamper returns the reader for /status of a CRD that has the mark, or nil.
func Stamper(t check.Target) check.Reader {
	if !t.IsStatus() || !t.Schema.Retrofit.Marked || !t.Schema.StatusDeclared {
		return nil
	}
	return &stamper{StamperOf(t), t}
}

// StamperOf returns the stamper of a version, whether or not it has the mark.
func StamperOf(t check.Target) retrofit.Stamper {
	fills := t.Schema.Top.Writable && (t.Schema.Retrofit.SlotAdded || t.StampsTop || t.Assumes)
	readsSpec := t.Schema.OpenStatus || slices.ContainsFunc(t.Reader.Paths(), func(p fieldpath.Path) bool { return p[0] == "spec" && t.Schema.CanHold(p) })
	return retrofit.Stamper{Version: t.Schema, Reader: t.Reader, Fills: fills, Assumes: t.Assumes, RuleDates: t.StampsGeneration, ReadsSpec: readsSpec}
}

type stamper struct {
	retrofit.Stamper
	target check.Target
}

// write is a write to /status, or an object at rest as an empty patch would write it.
type write struct {
	check.Request
	*stamper
}

func (s *stamper) Read(c check.Request) check.Facts { return write{c, s} }

func (s *stamper) Options() cel.Options {
	initial := maps.Clone(s.Version.Initial)
	delete(initial, status.Field)
	delete(initial, summary.ConditionsField)
	plain, deep := s.readFields()
	options := s.target.Status().Options()
	maps.Copy(options, cel.Options{
		"addedSlot":        cel.Bool(s.Version.Retrofit.Added.Slot),
		"fillsTop":         cel.Bool(s.Fills),
		"translates":       cel.Bool(s.Version.Retrofit.Added.Translate),
		"assumes":          cel.Bool(s.Assumes),
		"hasInitialStatus": cel.Bool(len(initial) > 0),
		"initialStatus":    cel.Any(initial),
		"readFields":       cel.List(plain),
		"deepFields":       cel.List(deep),
		"hasDeepFields":    cel.Bool(len(deep) > 0),
		"conditionsReport": cel.Bool(!s.Version.Retrofit.DefaultsConditions && !s.Version.Retrofit.OnlyOwnConditions),
		"hasImplicitTop":   cel.Bool(s.Version.Top.Implicit),
		"hasOpenStatus":    cel.Bool(s.Version.OpenStatus),
	})
	return options
}

// readFields lists the fields of status that the reading looks at and the schema can hold. A deep one is given by its first two keys.
func (s *stamper) readFields() (plain []string, deep [][]string) {
	paths := slices.DeleteFunc(s.Reader.Paths(), func(p fieldpath.Path) bool {
		return p[0] != "status" || p[1] == summary.ConditionsField || p[1] == status.Field || !s.Version.CanHold(p)
	})
	for _, l := range s.Version.Lists {
		if l.Nested() {
			paths = append(paths, l.Path[:2:2].Child("parentRef"))
		}
	}
	for _, p := range paths {
		keys := slices.DeleteFunc(slices.Clone(p[1:]), func(key string) bool { return key == fieldpath.Each })
		if len(keys) == 1 {
			plain = append(plain, keys[0])
		} else {
			deep = append(deep, keys[:2])
		}
	}
	return slices.Compact(plain), slices.CompactFunc(deep, slices.Equal)
}
