package policies

import (
	"slices"

	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/health/export"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/summary"
)

// Export returns the health check of one version, and its short dialect. Unless that knows the kind, the check has no rules.
func (i Inspector) Export(version string, u Usage) (export.Check, health.Short) {
	v, reader := i.crd.Version(version), i.Reader(version)
	short := reader.Short(u.Seen)
	c := export.Check{Reader: reader, IsText: func(path fieldpath.Path) bool {
		return v.Fields[path.String()].IsText || path[0] == "metadata" && len(path) > 2
	}}
	if short.Unknown == "" {
		c.Dialect, c.Reader = short.Dialect, reader.By(short.Dialect)
	}

	isEntry := func(l summary.List) bool { return l.Own && len(l.Path) == 4 && l.Path[2] == fieldpath.Each }
	list := summary.List{}
	if at := slices.IndexFunc(v.Lists, func(l summary.List) bool { return l.IsMain() || isEntry(l) }); at >= 0 {
		list = v.Lists[at]
		c.Conditions = list.Path[1]
		c.HasParents = isEntry(list) && v.CanHold(fieldpath.Path{"spec", "parentRefs"}) && c.Conditions == "parents"
	}
	if !reader.SkipsGenerations && !reader.Habits.GivesNoGeneration {
		unfilled := u.unfilled()
		c.InStatus = v.OwnsTop() && !unfilled.Top
		c.InConditions = list.Slot.Type == summary.IntegerSlot && !unfilled.Conditions
	}
	return c, short
}

// Start prints the start of a dialect as a config.
func (i Inspector) Start(short health.Short) string {
	return short.Config(i.crd.Plural, i.crd.kind())
}
