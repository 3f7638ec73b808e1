package selfcheck

import (
	"context"
	"encoding/json"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/webhook/registration"
	"github.com/statute-dev/statute/webhook/review"
)

// digestAnnotation on a probe asks the replica what is stale. It has the digest of the config's text,
// and the replica does the comparing, so that a command of another version raises no false alarm.
const digestAnnotation = "statute.dev/config-digest"

// The subjects of an answer, beside each phase's webhooks.
const (
	answerPrefix = "statute self-check: "
	configWord   = "config"
)

func answer(subject string, stale bool) string {
	if stale {
		return answerPrefix + subject + " stale"
	}
	return answerPrefix + subject + " current"
}

// Replica is what a probe's answer tells of.
type Replica struct {
	// Digest is that of its config's text.
	Digest string
	// IsStale reports whether a phase's webhooks are not known to be those that it wants.
	IsStale func(policies.Phase) bool
	// Retrofitted names the CRDs that are retrofitted.
	Retrofitted func() []string
}

// Handler answers the probe with warnings, which the API server passes back
// to whoever asked. The chart's uninstall hook comes the same way.
func (replica Replica) Handler(phase policies.Phase) review.Handler {
	return func(r review.Request) (admission.Response, error) {
		if release, isHook := uninstalling(r.Object); isHook {
			return guard(release, replica.Retrofitted()), nil
		}
		response := admission.Allowed("").WithWarnings(answerPrefix + string(phase))
		if digest := jsonmap.Text(r.Object, "metadata", "annotations", digestAnnotation); digest != "" {
			response = response.WithWarnings(answer(string(phase), replica.IsStale(phase)), answer(configWord, digest != replica.Digest))
		}
		return response, nil
	}
}

// Probe is a dry run of a Lease, which only the probe webhooks match.
type Probe struct {
	// Client may be that of any API group.
	Client rest.Interface
	// Name is the registration's. Without a Digest, the probe asks only whether a replica is there.
	Namespace, Name, Digest string
}

// Timeout is how long a probe may take.
const Timeout = 10 * time.Second

// Answer is what came back.
type Answer struct{ warnings sets.Set[string] }

// Send fails only if the API server does.
func (p Probe) Send(ctx context.Context) (Answer, error) {
	lease := coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{
		Name:        p.Name + "-self-check",
		Labels:      map[string]string{registration.ProbeLabel: p.Name},
		Annotations: map[string]string{digestAnnotation: p.Digest},
	}}
	body, _ := json.Marshal(lease)
	result := p.Client.Post().AbsPath("/apis/coordination.k8s.io/v1").Namespace(p.Namespace).Resource("leases").
		Param("dryRun", metav1.DryRunAll).SetHeader("Content-Type", "application/json").
		WarningHandlerWithContext(rest.NoWarnings{}).Timeout(Timeout).Body(body).Do(ctx)
	a := Answer{sets.New[string]()}
	for _, warning := range result.Warnings() {
		a.warnings.Insert(warning.Text)
	}
	return a, result.Error()
}

// Reached reports whether a replica answered in a phase.
func (a Answer) Reached(phase policies.Phase) bool {
	return a.warnings.Has(answerPrefix + string(phase))
}

// Compared is false if the replica is too old to say what is stale.
func (a Answer) Compared() bool {
	return a.warnings.HasAny(answer(configWord, true), answer(configWord, false))
}

// HasStaleWebhooks reports whether the replica wants others in a phase.
func (a Answer) HasStaleWebhooks(phase policies.Phase) bool {
	return a.warnings.Has(answer(string(phase), true))
}

// HasStaleConfig reports whether the replica's config has another digest.
func (a Answer) HasStaleConfig() bool { return a.warnings.Has(answer(configWord, true)) }
