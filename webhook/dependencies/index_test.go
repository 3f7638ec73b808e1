package dependencies

import (
	"errors"
	"testing"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/statute-dev/statute/internal/apitest"
	"github.com/statute-dev/statute/internal/mirror"
	"github.com/statute-dev/statute/internal/ruletest"
)

func TestAGraphIsGivenOnlyWhileItIsComplete(t *testing.T) {
	server := apitest.Start(t)
	server.Change(watch.Added, ruletest.Object(t, "spec: {dependsOn: [{name: db}]}"))
	server.Refuse(apierrors.NewForbidden(schema.GroupResource{}, "", errors.New("no")))
	index := &Index{Lister: server.REST.RESTClient(), Log: logr.Discard(), Changed: mirror.NewSignal()}
	follow := func(rules string) {
		snapshot := ruletest.Case{Rules: rules}.Snapshot(t)
		index.Follow(t.Context(), snapshot.Snapshot)
	}
	widgets := schema.GroupResource{Group: "example.com", Resource: "widgets"}

	follow("dependsOn: {}")
	apitest.Await(t, "the refusal", func() bool {
		known, problem := index.Graph(widgets)
		return known == nil && problem.Reason == "depends-on/no-access"
	})
	server.Refuse(nil)
	apitest.Await(t, "the graph", func() bool {
		known, problem := index.Graph(widgets)
		return known != nil && problem == nil
	})
	follow("")
	if known, problem := index.Graph(widgets); known != nil || problem != nil {
		t.Errorf("without the rule, got %v and %v", known, problem)
	}
}
