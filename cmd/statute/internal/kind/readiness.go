package kind

import (
	"fmt"
	"maps"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/summary"
)

// State is how far a wait or a request has come.
type State string

// The states. Waiting is repeated when the controller's message changes.
const (
	Requested State = "requested"
	Handled   State = "handled"
	Waiting   State = "waiting"
	Ready     State = "ready"
	Failed    State = "failed"
)

// Verdict is what a command makes of an object's health.
type Verdict struct {
	State   State
	Message string
	// Caveat says why a Ready proves less than it should.
	Caveat string
}

// Read is an object's health, as the commands give it.
func (k *Kind) Read(o *unstructured.Unstructured) health.Result {
	result := k.read(o)
	result.Message = oneLine(result.Message)
	return result
}

// oneLine keeps a controller's message from flooding a terminal, or posing as a line of Statute's.
func oneLine(message string) string {
	const longest = 1000
	cut := fmt.Sprintf("%.*s", longest, message)
	if len(cut) < len(message) {
		cut += "…"
	}
	return strings.Join(strings.Fields(cut), " ")
}

func (k *Kind) read(o *unstructured.Unstructured) health.Result {
	if !k.Custom {
		return health.ReadBuiltIn(o.Object)
	}
	if k.Unchecked && o.GetManagedFields() != nil && WritesOf(o).Status.IsZero() {
		// Nobody wrote this status, so it is the default of a CRD that cannot be read.
		o = &unstructured.Unstructured{Object: maps.Clone(o.Object)}
		delete(o.Object, "status")
	}
	result := k.Health.Read(o.Object)
	switch {
	case o.GetDeletionTimestamp() != nil:
		result.State, result.Message, result.Regardless = health.Stalled, "it is being deleted", true
	case k.hasNoStatus() && result.State == health.Silent:
		result.State, result.Message, result.Regardless = health.Ready, noStatus, true
	}
	return result
}

const noStatus = "its CRD has no status, so there is nothing to wait for"

func (k *Kind) hasNoStatus() bool {
	return k.Schema().Known && !k.Schema().StatusDeclared && !k.Schema().Observed.Exists()
}

// Evaluate is for a wait. Only a controller that has given up fails it, since others retry.
func Evaluate(result health.Result) Verdict {
	v := Verdict{State: Waiting, Message: result.Message}
	switch result.State {
	case health.Stalled:
		v.State = Failed
	case health.Paused:
		v.Message = "it is paused: " + result.Message
	case health.Ready:
		v.State = Ready
	default:
	}
	switch {
	case result.Message == noStatus:
		v.Message, v.Caveat = "", noStatus
	case v.State == Ready && MayBeOld(result):
		v.Caveat = "it gives no generation, so this may be the status of an earlier one"
	}
	return v
}

// MayBeOld reports whether a status may be from before the last change of spec, though it does not look it.
func MayBeOld(result health.Result) bool {
	return (!result.HasGeneration || result.Assumed) && !result.Regardless
}

// EvaluateHandled is for an object whose controller has just finished a pass. A failure is then its outcome,
// and a status that names no problem is as ready as that operator can say.
func (k *Kind) EvaluateHandled(o *unstructured.Unstructured) Verdict {
	result := k.Read(o)
	v := Evaluate(result)
	v.Caveat = ""
	refusal, refused := k.Health.Refusal(o.Object)
	switch state := result.State; {
	case state.Fails() || state == health.Paused:
		v.State = Failed
	case refused && state != health.Stale:
		v.State, v.Message = Failed, oneLine(refusal)
	case state == health.Unclear, state == health.Silent && jsonmap.Map(o.Object, "status")[summary.GenerationField] == nil:
		v.State, v.Message = Ready, ""
	}
	return v
}

// Suspension says why a controller would leave an object alone, if it has been told to.
func Suspension(reader health.Reader, o *unstructured.Unstructured) string {
	if result := reader.Read(o.Object); result.State == health.Paused && result.Regardless {
		return result.Message
	}
	if setting := health.Suspension(o.Object); setting != "" {
		return setting + " is true"
	}
	return ""
}

// HasNoController reports whether an object is ready whatever its status says.
func HasNoController(reader health.Reader, o *unstructured.Unstructured) bool {
	result := reader.Read(o.Object)
	return result.State == health.Ready && result.Regardless
}
