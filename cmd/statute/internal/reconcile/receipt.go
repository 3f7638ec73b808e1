package reconcile

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/policies/reconcilerequest"
)

// newToken reads as a time, for people and for `values: RFC3339`. Its last
// digits are random, since two requesters can read the same clock.
func newToken() string {
	return fmt.Sprintf("%s%06dZ", time.Now().UTC().Format("2006-01-02T15:04:05.000000"), rand.IntN(1e6))
}

// receipt decides whether a request was handled. It goes by the order of the
// object's versions, never by what a token says.
type receipt struct {
	Target
	// earlier tokens may be acknowledged by a reconcile that began before ours.
	earlier map[string]bool
	// later has our token and those that followed it. One is false if it lacks our companions.
	later map[string]bool
	// field is the one that shows the controller's answer, or nil. baseline is its value as the request found it.
	field    fieldpath.Path
	baseline string
}

func newReceipt(t Target) receipt {
	r := receipt{Target: t, earlier: map[string]bool{"": true}, later: map[string]bool{}, field: t.Kind.Request.HandledPath()}
	if reconciled := t.Kind.CRD.Operator().ReconciledField; reconciled != "" && t.Kind.Request.Acknowledgement == reconcilerequest.Removal {
		r.field = fieldpath.Parse(reconciled)
	}
	return r
}

func (r *receipt) of(o *unstructured.Unstructured) (request, acknowledged string) {
	if value, found, _ := unstructured.NestedFieldNoCopy(o.Object, r.field...); found && r.field != nil {
		acknowledged = fmt.Sprint(value)
	}
	return o.GetAnnotations()[r.Kind.RequestKey()], acknowledged
}

// before notes a version from before the request.
func (r *receipt) before(o *unstructured.Unstructured) {
	request, acknowledged := r.of(o)
	r.earlier[request], r.earlier[acknowledged] = true, true
}

// sent notes the version that the request made.
func (r *receipt) sent(o *unstructured.Unstructured) {
	_, r.baseline = r.of(o)
	r.earlier[r.baseline] = true
}

// after notes that version again, or a later one.
func (r *receipt) after(o *unstructured.Unstructured) (handled bool, err error) {
	request, acknowledged := r.of(o)
	switch r.Kind.Request.Acknowledgement {
	case reconcilerequest.Removal:
		return request == "" && (r.field == nil || acknowledged != r.baseline), nil
	case reconcilerequest.Change:
		return acknowledged != r.baseline, nil
	default:
	}
	if !r.earlier[request] {
		annotations := o.GetAnnotations()
		r.later[request] = r.later[request] || !slices.ContainsFunc(r.Companions, func(key string) bool { return annotations[key] != request })
	}
	complete, isLater := r.later[acknowledged]
	if !complete && (r.earlier[request] || isLater && acknowledged == request) {
		return false, errLost
	}
	return complete, nil
}

// missing says what has not happened while a request is not handled.
func (r *receipt) missing() string {
	field := r.field.String()
	switch r.Kind.Request.Acknowledgement {
	case reconcilerequest.Removal:
		if r.field != nil {
			return "is still in " + r.Kind.RequestKey() + ", or has not changed " + field
		}
		return "is still in " + r.Kind.RequestKey()
	case reconcilerequest.Change:
		return "has not changed " + field
	default:
		return "has not reached " + field
	}
}

// tooSoon is true while the field holds this very second, and so could not show another answer.
func (r *receipt) tooSoon(o *unstructured.Unstructured, now time.Time) bool {
	_, acknowledged := r.of(o)
	at, err := time.Parse(time.RFC3339, acknowledged)
	return err == nil && r.Kind.Request.Acknowledgement == reconcilerequest.Removal && now.Sub(at).Abs() < time.Second
}
