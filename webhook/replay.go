package webhook

import (
	"io"

	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/graph"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/policies/dependson"
	"github.com/statute-dev/statute/webhook/decisionlog"
	"github.com/statute-dev/statute/webhook/pipeline"
	"github.com/statute-dev/statute/webhook/review"
)

// Replayer evaluates recorded reviews as the server would. It learns dependencies
// from the reviews themselves, so it must get them in order.
type Replayer struct {
	snapshot *pipeline.Snapshot
	phase    policies.Phase
	log      decisionlog.Log
	graphs   map[schema.GroupResource]*learned
}

type learned struct {
	graph graph.Graph
	edges *dependson.Options
}

// NewReplayer returns a replayer that writes its decision log to w.
func NewReplayer(snapshot *pipeline.Snapshot, phase policies.Phase, w io.Writer) *Replayer {
	r := &Replayer{snapshot, phase, decisionlog.New(w, snapshot.Config.Hash), map[schema.GroupResource]*learned{}}
	for _, resource := range snapshot.Indexed() {
		r.graphs[resource.GroupResource()] = &learned{edges: resource.Policy.Rules.Edges()}
	}
	return r
}

// Replay evaluates one AdmissionReview.
func (r *Replayer) Replay(body []byte) (check.Request, policies.Decision, error) {
	request, err := review.Decode(body)
	if err != nil {
		return check.Request{}, policies.Decision{}, err
	}
	known := r.graphs[request.Resource.GroupResource()]
	if known != nil {
		request.Dependencies = &known.graph
	}
	decision := r.snapshot.Decide(r.phase, request.Request)
	r.log.Admission(r.phase, request, decision)
	switch {
	case known == nil || request.DryRun || decision.Verdict() == policies.Denied:
	case request.Operation == admissionv1.Delete:
		known.graph.Delete(types.NamespacedName{Namespace: request.Namespace, Name: request.Name})
	case request.Object != nil:
		known.graph.Set(known.edges.Node(request.Namespace, request.Object))
	}
	return request.Request, decision, nil
}
