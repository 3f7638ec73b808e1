package reconcile

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// newToken reads as a time, for people and for `values: RFC3339`. Its last
// digits are random, since two requesters can read the same clock.
func newToken() string {
	return fmt.Sprintf("%s%06dZ", time.Now().UTC().Format("2006-01-02T15:04:05.000000"), rand.IntN(1e6))
}

type verdict int

const (
	pending verdict = iota
	handled
	// lost means that no acknowledgement to come would prove anything.
	lost
)

// tokens decides whether a request was handled. It goes by the order of the
// object's versions, never by what a token says.
type tokens struct {
	Target
	// earlier tokens may be acknowledged by a reconcile that began before ours.
	earlier map[string]bool
	// later has our token and those that followed it. One is false if it lacks our companions.
	later map[string]bool
}

func newTokens(t Target) *tokens {
	return &tokens{Target: t, earlier: map[string]bool{"": true}, later: map[string]bool{}}
}

func (t *tokens) of(o *unstructured.Unstructured) (request, acknowledged string) {
	acknowledged, _, _ = unstructured.NestedString(o.Object, t.Kind.HandledField...)
	return o.GetAnnotations()[t.Kind.RequestKey], acknowledged
}

// before notes a version from before the request.
func (t *tokens) before(o *unstructured.Unstructured) {
	request, acknowledged := t.of(o)
	t.earlier[request], t.earlier[acknowledged] = true, true
}

// after notes the version that the request made, or a later one.
func (t *tokens) after(o *unstructured.Unstructured) verdict {
	request, acknowledged := t.of(o)
	if !t.earlier[request] {
		annotations := o.GetAnnotations()
		t.later[request] = t.later[request] || !slices.ContainsFunc(t.Companions, func(key string) bool { return annotations[key] != request })
	}
	switch complete, isLater := t.later[acknowledged]; {
	case complete:
		return handled
	case t.earlier[request], isLater && acknowledged == request:
		return lost
	}
	return pending
}
