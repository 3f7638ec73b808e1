package crdwatch

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/statute-dev/statute/internal/apitest"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/webhook/pipeline"
)

func TestEachChangeOfTheCRDsAndTheEndOfAnExceptionIsPublished(t *testing.T) {
	server := apitest.Start(t)
	definition := func(c ruletest.Case) map[string]any {
		crd := c.Definition(t)
		crd["apiVersion"], crd["kind"] = "apiextensions.k8s.io/v1", "CustomResourceDefinition"
		return crd
	}
	server.Change(watch.Added, definition(ruletest.Case{}))
	end := time.Now().Add(time.Second).UTC().Format(time.RFC3339Nano)
	parsed := ruletest.Case{Config: "exceptions: {old: {reason: r, names: [cart], until: '" + end + "'}}"}.ParsedConfig(t)
	var latest atomic.Pointer[[]policies.Enrolment]
	go Run(t.Context(), server.REST, parsed, logr.Discard(), func(parsed *config.Config, crds []config.Resource) {
		latest.Store(new(pipeline.New(parsed, crds, nil).Enrolments))
	})
	await := func(what string, holds func([]policies.Enrolment) bool) {
		t.Helper()
		apitest.Await(t, what, func() bool { return latest.Load() != nil && holds(*latest.Load()) })
	}
	await("the exception to end", func(all []policies.Enrolment) bool { return len(all) == 1 && all[0].Exceptions == nil })
	server.Change(watch.Modified, definition(ruletest.Case{Labels: "statute.dev/mode: audit"}))
	await("the label", func(all []policies.Enrolment) bool { return all[0].Mode == check.Audit })
	server.Change(watch.Deleted, definition(ruletest.Case{}))
	await("the CRD to go", func(all []policies.Enrolment) bool { return len(all) == 0 })
}
