package policies

import (
	"maps"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/summary"
	"github.com/statute-dev/statute/policies/rules/retrofitting"
	"github.com/statute-dev/statute/retrofit"
)

// RetrofitState says how much of the retrofit a stored CRD has.
type RetrofitState string

// The states.
const (
	RetrofitApplied RetrofitState = "applied"
	// RetrofitPartial means that the CRD has all that it can take, which is not all.
	RetrofitPartial RetrofitState = "partial"
	// RetrofitMissing means that the retrofit is on, and Statute has not edited the CRD.
	RetrofitMissing RetrofitState = "missing"
)

// Retrofit is a CRD that has the retrofit, or should.
type Retrofit struct {
	CRD   CRD
	State RetrofitState
	// These two are what its status writes get now.
	Translates, Assumes bool
}

// Options names those that are on.
func (r Retrofit) Options() (names []string) {
	if r.Translates {
		names = append(names, "translate")
	}
	if r.Assumes {
		names = append(names, "assume")
	}
	return names
}

// Retrofit returns the CRD's state, and false if it neither has the retrofit nor should.
func (i Inspector) Retrofit() (Retrofit, bool) { return i.crd.retrofitState() }

func (g governed) retrofitState() (Retrofit, bool) {
	options, _ := g.retrofit()
	r := Retrofit{CRD: g.CRD, State: RetrofitApplied}
	for i, plan := range g.plans() {
		r.Translates = r.Translates || g.versions[i].Retrofit.Added.Translate
		r.Assumes = r.Assumes || g.assumes(g.versions[i])
		switch {
		case options != nil && !plan.Mark.Equal(g.versions[i].Retrofit.Added):
			r.State = RetrofitMissing
		case plan.LeftOut != "" && r.State == RetrofitApplied:
			r.State = RetrofitPartial
		}
	}
	return r, options != nil || g.Marked()
}

// retrofit returns the rule if it is on, and its mode. The label asks for it whatever the CRD's mode is.
func (g governed) retrofit() (*retrofitting.Options, check.Mode) {
	options := g.policy.rules.Retrofit
	labelled := g.isLabelled(retrofitting.Label)
	switch {
	case options == nil && labelled:
		return retrofitting.ByLabel(), check.Warn
	case options == nil || options.Limit() == check.Disabled:
		return nil, ""
	case labelled:
		return options, check.Warn.AtMost(check.Mode(options.Limit()))
	case g.enrolled():
		return options, g.modeOf(options)
	}
	return nil, ""
}

// wish joins what the policy and the labels ask for.
func (g governed) wish() retrofit.Wish {
	reader := g.kindReader()
	w := retrofit.Wish{
		Translate:    g.isLabelled(retrofitting.TranslateLabel),
		Assume:       g.isLabelled(retrofitting.AssumeLabel),
		Static:       reader.NeedsNoStatus(),
		KeepsHistory: reader.Habits.KeepsHistory,
	}
	if options, _ := g.retrofit(); options != nil {
		w.Translate = w.Translate || options.Translate
		w.Assume = w.Assume || options.Assume
	}
	return w
}

func (g governed) isLabelled(key string) bool { return strings.EqualFold(g.labels[key], "true") }

func (g governed) plans() []summary.Plan { return retrofit.Plans(g.versions, g.wish()) }

// assumes goes by the mark, as the whole stamp does, or else by stampFrom.
func (g governed) assumes(v summary.Version) bool {
	implied := v.Retrofit.Marked && g.ruleStamps() && g.policy.rules.ObservedGeneration.StampsGeneration()
	return v.Top.Writable && (v.Retrofit.Added.Assume || implied)
}

// RetrofitPatch returns what puts the retrofit into a CRD, or else takes it out.
func (c *Config) RetrofitPatch(crd map[string]any, on bool) []Operation {
	g, ok := c.governObject(crd)
	if !ok {
		return nil
	}
	var plans []summary.Plan
	if on {
		plans = g.plans()
	}
	return operations(retrofit.SchemaEdits(crd, g.versions, plans))
}

func operations(assignments []check.Assignment) []Operation {
	var patch []Operation
	for _, a := range assignments {
		patch = append(patch, operation(a))
	}
	return patch
}

// Stamps judges the top level of a stored object that has the retrofit, in any namespace.
func (i Inspector) Stamps(version string, object map[string]any) []check.Finding {
	reader, c := i.stamper(version, object)
	if reader == nil {
		return nil
	}
	return i.run(check.Scan, c, reader.Read(c))
}

// Stamped returns a stored object as readers would see it once it has its stamp.
func (i Inspector) Stamped(version string, object map[string]any) map[string]any {
	if initial := i.crd.Version(version).Initial; object["status"] == nil && initial != nil {
		object = maps.Clone(object)
		object["status"] = runtime.DeepCopyJSON(initial)
	}
	reader, c := i.stamper(version, object)
	if reader == nil {
		return object
	}
	return withEdits(object, retrofitting.Stamp().Make(reader.Read(c)))
}

func (i Inspector) stamper(version string, object map[string]any) (check.Reader, check.Request) {
	c := i.change(version, jsonmap.Text(object, "metadata", "namespace"), jsonmap.Text(object, "metadata", "name"))
	c.Object, c.Old = object, object
	return retrofitting.Stamper(i.crd.target(i.crd.Version(version), "status")), c
}
