package policies

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/statute-dev/statute/policies/internal/check"
	"github.com/statute-dev/statute/policies/internal/jsonmap"
	"github.com/statute-dev/statute/policies/internal/rules/retrofit"
	"github.com/statute-dev/statute/policies/internal/shape"
)

// RetrofitState says how much of the retrofit a stored CRD has.
type RetrofitState string

// The states.
const (
	RetrofitApplied RetrofitState = "applied"
	// RetrofitPartial means that the CRD has all that it can take, which is not all.
	RetrofitPartial RetrofitState = "partial"
	// RetrofitMissing means that the retrofit is on, and the CRD has not been written through Statute since.
	RetrofitMissing RetrofitState = "missing"
)

// Retrofit is a CRD that has the retrofit, or should.
type Retrofit struct {
	CRD   CRD
	State RetrofitState
	// Version is the one through which stamps are repaired, or empty if it has none.
	Version string
}

// Retrofits lists the CRDs that have the retrofit or should, in order.
func (s *Snapshot) Retrofits() []Retrofit { return slices.Clone(s.retrofits) }

// Retrofit returns the CRD's state, and false if it neither has the retrofit nor should.
func (i Inspector) Retrofit() (Retrofit, bool) { return i.crd.retrofitState() }

func (g governed) retrofitState() (Retrofit, bool) {
	options, _ := g.retrofit()
	some := func(test func(shape.Retrofit) bool) bool {
		return slices.ContainsFunc(g.versions, func(v shape.Version) bool { return test(v.Retrofit) })
	}
	r := Retrofit{CRD: g.CRD, State: RetrofitApplied}
	switch {
	case options != nil && some(func(r shape.Retrofit) bool { return r.Planned != r.Added }):
		r.State = RetrofitMissing
	case some(func(r shape.Retrofit) bool { return r.LeftOut != "" }):
		r.State = RetrofitPartial
	}
	for _, name := range g.Versions() {
		if r.Version == "" && retrofit.Stamper(g.target(g.version(name), "status")) != nil {
			r.Version = name
		}
	}
	return r, options != nil || some(func(r shape.Retrofit) bool { return r.Added.Any() })
}

// RetrofitPatch returns what puts the retrofit into a CRD, or else takes it out.
func (c *Config) RetrofitPatch(crd map[string]any, on bool) []Operation {
	g, ok := c.governObject(crd)
	if !ok {
		return nil
	}
	var patch []Operation
	for _, a := range retrofit.SchemaEdits(crd, g.versions, on) {
		patch = append(patch, operation(a))
	}
	return patch
}

// Unstamped reports whether a stored object has missed a stamp, which an empty status patch repairs.
func (i Inspector) Unstamped(version string, object map[string]any) bool {
	return slices.ContainsFunc(i.Stamps(version, object), func(r Remark) bool { return r.Check == retrofit.UnstampedName })
}

// Stamps judges the top level of a stored object that has the retrofit, in any namespace.
func (i Inspector) Stamps(version string, object map[string]any) []Remark {
	reader, c := i.stamper(version, object)
	if reader == nil {
		return nil
	}
	return i.run(check.Scan, c, reader.Read(c))
}

// Stamped returns a stored object as readers would see it once it has its stamp.
func (i Inspector) Stamped(version string, object map[string]any) map[string]any {
	if initial := i.crd.version(version).Initial; object["status"] == nil && initial != nil {
		object = maps.Clone(object)
		object["status"] = runtime.DeepCopyJSON(initial)
	}
	reader, c := i.stamper(version, object)
	if reader == nil {
		return object
	}
	return withEdits(object, retrofit.Stamp().Makes(reader.Read(c)))
}

func (i Inspector) stamper(version string, object map[string]any) (check.Reader, Change) {
	c := i.change(version, jsonmap.Text(object, "metadata", "namespace"), jsonmap.Text(object, "metadata", "name"))
	c.Object, c.Old = object, object
	t := i.crd.target(i.crd.version(version), "status")
	t.StampsGeneration = t.StampsGeneration && i.crd.policy.covers(c.Namespace)
	return retrofit.Stamper(t), c
}

// HasStrayPlaceholder reports whether a stored object has a top level of 0 that its schema does not give it.
func (i Inspector) HasStrayPlaceholder(version string, object map[string]any) bool {
	return !i.crd.version(version).TopDefaultsTo(0) && jsonmap.Map(object, "status")[shape.GenerationField] == int64(0)
}
