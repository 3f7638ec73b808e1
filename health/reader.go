package health

import (
	"cmp"
	"slices"
	"strings"

	"github.com/statute-dev/statute/internal/fieldpath"
)

// Named is a dialect with its name.
type Named struct {
	Name string
	*Dialect
	Habits
}

// Habits are what the catalogue knows about how a controller writes status.
type Habits struct {
	// Source names the repository that the dialect is based on.
	Source string `yaml:"source"`
	// SharesConditions is true if it sets conditions by their type, and is not disturbed by another writer's.
	SharesConditions bool `yaml:"sharesConditions"`
	// KeepsHistory is true if it adds a condition whenever the last one is not its own.
	KeepsHistory bool `yaml:"keepsHistory"`
	// GivesNoGeneration is true if it sets no observedGeneration, even where its CRD has the field.
	GivesNoGeneration bool `yaml:"givesNoGeneration"`
}

// Reader reads the objects of one kind.
type Reader struct {
	Kind Kind
	// dialects are in the order in which they are tried. Only the last has an Otherwise.
	dialects []Named
	// early are the rules that read nothing of status, and late the others.
	early, late []namedRule
	// addedReady is tried on a status that would be unclear.
	addedReady Rule
	// readyTypes must not be left over in a status that is ready.
	readyTypes []string
	static     bool
	// readyWhenEmpty names the dialect by which the kind needs no status, if there is one.
	readyWhenEmpty string
	// generationFields are those that a rule compares with metadata.generation.
	generationFields []Path
	Habits           Habits

	// Initial is the default of status, if the schema is known.
	Initial map[string]any
	Schema  Schema
	// CanHold reports whether the schema keeps a field. It is nil if the schema is not known.
	CanHold  func(fieldpath.Path) bool
	Observed Observed
	// SkipsAhead counts a generation above the object's as none, and SkipsGenerations every one.
	SkipsAhead, SkipsGenerations bool
}

// Observed says what the retrofit writes in status.observedGeneration, which is no word of the controller's.
type Observed struct {
	// Zero is true if a 0 is the retrofit's, and IsStatutes if every value is.
	Zero, IsStatutes bool
	// Assumed is true if a value stands for the generation that a status does not give.
	Assumed bool
}

type namedRule struct {
	*Rule
	dialect string
}

// Vocabulary is what the config says about statuses.
type Vocabulary struct {
	Dialects []Named
	// ReadyTypes are the conditions that say that the work is done.
	ReadyTypes []string
	Added      Added
}

// NewReader tries the config's dialects, then the added words, then the catalogue and the general dialect.
func NewReader(kind Kind, v Vocabulary) Reader {
	r := Reader{Kind: kind, readyTypes: v.ReadyTypes, addedReady: Rule{Conditions: literals(v.Added.Ready...), Is: literals("True"), Means: "Ready"}}
	known := selected(catalogue(), kind)
	for _, d := range known {
		r.Habits.SharesConditions = r.Habits.SharesConditions || d.SharesConditions
		r.Habits.KeepsHistory = r.Habits.KeepsHistory || d.KeepsHistory
		r.Habits.GivesNoGeneration = r.Habits.GivesNoGeneration || d.GivesNoGeneration
	}
	added := []Named{{Name: addedName, Dialect: v.Added.dialect()}}
	return r.with(slices.Concat(selected(v.Dialects, kind), added, known, []Named{{Name: GeneralName, Dialect: general()}})...)
}

// with replaces the dialects. It leaves out those that would never be tried.
func (r Reader) with(dialects ...Named) Reader {
	r.dialects, r.early, r.late, r.generationFields = nil, nil, nil, nil
	for _, d := range dialects {
		r.dialects = append(r.dialects, d)
		r.static = d.Static
		r.SkipsGenerations = r.SkipsGenerations || d.IgnoreObservedGeneration
		if d.WhenEmpty != "" {
			r.readyWhenEmpty = cmp.Or(r.readyWhenEmpty, d.Name)
		}
		for i := range d.Rules {
			r.add(namedRule{&d.Rules[i], d.Name})
		}
		if d.Static || d.Otherwise != "" {
			break
		}
	}
	return r
}

func (r *Reader) add(rule namedRule) {
	if rule.IsEarly() {
		r.early = append(r.early, rule)
	} else {
		r.late = append(r.late, rule)
	}
	if rule.Below.source == "metadata.generation" {
		r.generationFields = append(r.generationFields, rule.Fields...)
	}
}

// testsGeneration reports whether a rule finds a generation in a field of the operator's own.
func (r Reader) testsGeneration(object map[string]any) bool {
	return slices.ContainsFunc(r.generationFields, func(p Path) bool { return p.steps.Get(object) != nil })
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

// NeedsNoStatus reports whether an object of the kind can be healthy without one, so that nothing may wait for one.
func (r Reader) NeedsNoStatus() bool { return r.static || r.readyWhenEmpty != "" }

// ReadyTypes are the conditions that must not be left over in a status that is ready.
func (r Reader) ReadyTypes() []string { return r.readyTypes }

// By returns a reader that has one dialect alone, as an exported check does.
func (r Reader) By(d Dialect) Reader {
	r.addedReady = Rule{}
	if d.Otherwise == "" {
		d.Otherwise = "Working"
	}
	return r.with(Named{Name: "short", Dialect: &d})
}

// IsKnown reports whether the config or the catalogue says when the kind is ready.
func (r Reader) IsKnown() bool {
	saysReady := func(rule namedRule) bool { return rule.dialect != GeneralName && rule.Means.State() == Ready }
	return r.last().Otherwise != "" || r.NeedsNoStatus() || slices.ContainsFunc(r.late, saysReady)
}

// ReportsByReady says whether kstatus sees each failure that the dialects other than the general one know of.
// It is nil if they do not tell. holds says which fields the kind can have.
func (r Reader) ReportsByReady(holds func(fieldpath.Path) bool) *bool {
	var verdict *bool
	for _, rule := range r.late {
		isForKstatus := func(w Word) bool {
			return slices.Contains([]string{"ready", "stalled", "reconciling"}, strings.ToLower(w.source))
		}
		switch {
		case rule.dialect == GeneralName, rule.dialect == addedName, rule.Below.source == "metadata.generation", rule.Means.State() == Paused:
		case len(rule.Fields) > 0 && !slices.ContainsFunc(rule.Fields, func(p Path) bool { return holds(p.steps) }):
		case len(rule.Fields) > 0, slices.ContainsFunc(rule.Conditions, func(w Word) bool { return !isForKstatus(w) }):
			return new(false)
		case rule.Means.State() == Ready && len(rule.Reasons) == 0:
			// The later rules are about an object that is not Ready, which kstatus sees.
			return new(true)
		case rule.Conditions.match("ready"):
			verdict = new(true)
		}
	}
	return verdict
}

func (r Reader) last() Named { return r.dialects[len(r.dialects)-1] }

// Paths lists the fields that the reader may look at, beside conditions and generations.
func (r Reader) Paths() []fieldpath.Path {
	paths := append([]fieldpath.Path{parentRefs(), usualMessage(), {"status", "conditions"}, {"status", generationField}}, r.Schema.Reads...)
	named := Suspensions()
	for _, rule := range slices.Concat(r.early, r.late) {
		named = append(append(named, rule.Below, rule.Message), rule.Fields...)
		for _, guard := range slices.Concat(rule.When, rule.Unless) {
			named = append(named, guard.Field)
		}
	}
	for _, p := range named {
		if len(p.steps) > 1 {
			paths = append(paths, p.steps)
		}
	}
	slices.SortFunc(paths, slices.Compare)
	return slices.CompactFunc(paths, slices.Equal)
}

func parentRefs() fieldpath.Path { return fieldpath.Path{"spec", "parentRefs"} }

func usualMessage() fieldpath.Path { return fieldpath.Path{"status", "message"} }

// Suspensions are the fields that pause an object of any kind.
func Suspensions() []Path {
	return []Path{{"spec.suspend", fieldpath.Path{"spec", "suspend"}}, {"spec.paused", fieldpath.Path{"spec", "paused"}}}
}
