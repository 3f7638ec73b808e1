package readiness

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/statute-dev/statute/policies/fieldpath"
)

// Named is a dialect with its name.
type Named struct {
	Name string
	*Dialect
	Habits
}

// Habits are what the catalogue knows about how a controller writes status.
type Habits struct {
	// SharesConditions is true if it sets conditions by their type, and is not disturbed by another writer's.
	SharesConditions bool `yaml:"sharesConditions"`
	// KeepsHistory is true if it adds a condition whenever the last one is not its own.
	KeepsHistory bool `yaml:"keepsHistory"`
	// GivesNoGeneration is true if it sets no observedGeneration, even where its CRD has the field.
	GivesNoGeneration bool `yaml:"givesNoGeneration"`
}

// Reader reads the objects of one kind.
type Reader struct {
	// dialects are in the order in which they are tried. Only the last has an Otherwise.
	dialects []Named
	// readyTypes must not be left over in a status that is ready.
	readyTypes []string
	static     bool
	Habits     Habits

	// Initial is the default of status, if the schema is known.
	Initial map[string]any
	Top     Top
	// SkipsAhead counts a generation above the object's as none, and SkipsGenerations every one.
	SkipsAhead, SkipsGenerations bool
}

// Top says what the retrofit writes in status.observedGeneration, which is no word of the controller's.
type Top struct {
	// Placeholder is true if a 0 is the retrofit's, and Stamped if every value is.
	Placeholder, Stamped bool
	// Assumed is true if a stamp stands for the generation that a status does not give.
	Assumed bool
}

// NewReader tries the config's dialects, then the shorthand if there is one, then the catalogue and the general dialect.
func NewReader(kind Kind, configured []Named, shorthand *Dialect, readyTypes []string) Reader {
	r := Reader{readyTypes: readyTypes}
	chosen := selected(configured, kind)
	known := selected(catalogue(), kind)
	for _, d := range known {
		r.Habits = cmp.Or(r.Habits, d.Habits)
	}
	if shorthand != nil {
		// The shorthand is about status alone, so a kind or an object that has no controller still has none.
		for _, d := range known {
			early := slices.DeleteFunc(slices.Clone(d.Rows), func(row Row) bool { return !row.isEarly() })
			chosen = append(chosen, Named{Name: d.Name, Dialect: &Dialect{Static: d.Static, Rows: early}})
		}
		chosen = append(chosen, Named{Name: shorthandName, Dialect: shorthand})
	} else {
		chosen = append(append(chosen, known...), Named{Name: GeneralName, Dialect: general()})
	}
	for _, d := range chosen {
		r.dialects = append(r.dialects, d)
		r.static = d.Static
		if d.Static || d.Otherwise != "" {
			break
		}
	}
	return r
}

func selected(all []Named, kind Kind) (some []Named) {
	for _, d := range all {
		if d.Match.selects(kind) {
			some = append(some, d)
		}
	}
	return some
}

// IsStatic reports whether no controller reports on the kind.
func (r Reader) IsStatic() bool { return r.static }

// IsKnown reports whether a dialect other than the general one has something to say about the kind's status.
func (r Reader) IsKnown() bool {
	return slices.ContainsFunc(r.dialects, func(d Named) bool {
		return d.Name != GeneralName && (d.Otherwise != "" || slices.ContainsFunc(d.Rows, func(row Row) bool { return !row.isEarly() }))
	})
}

// ReportsByReady says whether kstatus sees each failure that the dialects other than the general one know of.
// It is nil if they do not tell. holds says which fields the kind can have.
func (r Reader) ReportsByReady(holds func(fieldpath.Path) bool) *bool {
	var verdict *bool
	for dialect, row := range r.rows(false) {
		isForKstatus := func(w Word) bool {
			return slices.Contains([]string{"ready", "stalled", "reconciling"}, strings.ToLower(w.source))
		}
		switch {
		case dialect == GeneralName, row.Means.state() == Paused:
		case len(row.Fields) > 0 && !slices.ContainsFunc(row.Fields, func(p Path) bool { return holds(p.steps) }):
		case len(row.Fields) > 0, slices.ContainsFunc(row.Conditions, func(w Word) bool { return !isForKstatus(w) }):
			return new(false)
		case row.Means.state() == Ready && len(row.Reasons) == 0:
			// The later rows are about an object that is not Ready, which kstatus sees.
			return new(true)
		case row.Conditions.match("ready"):
			verdict = new(true)
		}
	}
	return verdict
}

// rows yields those that are tried before the status is looked at, or else the others, each with its dialect's name.
func (r Reader) rows(early bool) iter.Seq2[string, *Row] {
	return func(yield func(string, *Row) bool) {
		for _, d := range r.dialects {
			for i := range d.Rows {
				if d.Rows[i].isEarly() == early && !yield(d.Name, &d.Rows[i]) {
					return
				}
			}
		}
	}
}

func (r Reader) last() Named { return r.dialects[len(r.dialects)-1] }

// Paths lists the fields that a reading may look at, beside conditions and generations.
func (r Reader) Paths() []fieldpath.Path {
	paths := []fieldpath.Path{parentRefs(), usualMessage()}
	for _, p := range suspensions() {
		paths = append(paths, p.steps)
	}
	for _, d := range r.dialects {
		for _, row := range d.Rows {
			for _, p := range append([]Path{row.Below, row.Message}, row.Fields...) {
				if !p.IsZero() && !slices.ContainsFunc(paths, func(known fieldpath.Path) bool { return slices.Equal(known, p.steps) }) {
					paths = append(paths, p.steps)
				}
			}
		}
	}
	return paths
}

func parentRefs() fieldpath.Path { return fieldpath.Path{"spec", "parentRefs"} }

func usualMessage() fieldpath.Path { return fieldpath.Path{"status", "message"} }

func suspensions() []Path {
	return []Path{{"spec.suspend", fieldpath.Path{"spec", "suspend"}}, {"spec.paused", fieldpath.Path{"spec", "paused"}}}
}
