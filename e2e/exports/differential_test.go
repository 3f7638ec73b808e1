// Package exports_test runs what `statute readiness` prints for Flux and Argo CD in their own evaluators.
package exports_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/fluxcd/pkg/apis/kustomize"

	"github.com/statute-dev/statute/e2e/lab"
	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/health/export"
	"github.com/statute-dev/statute/internal/ruletest"
)

var scenarios = flag.Uint64("scenarios", 400, "how many random CRDs to try, each with a dialect and 150 objects")

func TestTheExportsAgreeWithTheReading(t *testing.T) {
	t.Parallel()
	seen := map[health.State]int{}
	for seed := range *scenarios {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { compare(t, dice{rand.New(rand.NewPCG(seed, 0))}, seen) })
		if t.Failed() {
			return
		}
	}
	t.Log(seen)
	for _, state := range []health.State{
		health.Silent, health.Stale, health.Working, health.Failing, health.Stalled, health.Paused, health.Ready,
	} {
		if seen[state] < int(*scenarios)/2 {
			t.Errorf("only %d objects were %s", seen[state], state)
		}
	}
}

func compare(t *testing.T, d dice, seen map[health.State]int) {
	source, err := json.Marshal(d.config())
	lab.Must(t, err)
	config := ruletest.Config(t, string(source))
	kind := d.shape()
	crd := ruletest.Describe(t, config, kind.crd())
	reader := crd.Health("v1")
	short := reader.Short(health.Seen{})
	check := export.NewCheck(crd.Version("v1"), reader, short, export.Unset{})
	if short.Unknown != "" {
		return
	}
	var expressions kustomize.HealthCheckExpressions
	expressions.Current, expressions.Failed = check.Flux()
	script, guard := check.ArgoCD("Suspended"), check.Guard(`return {status = "Healthy"}`)
	inFlux, inArgo, guarded := flux(t, expressions), argoCD(t, script), argoCD(t, cmp.Or(guard, `return {status = "Healthy"}`))

	for range 100 {
		object := d.object(kind)
		reading := check.Reader.Read(object)
		seen[reading.State]++
		fail := func(got any, program string) {
			text, _ := json.Marshal(object)
			t.Fatalf("it is %+v, and got %.300v\nobject: %s\nconfig: %s\n%s", reading, got, text, source, program)
		}
		if whole := reader.Read(object); whole.Dialect == "d" && whole.State != reading.State {
			fail(whole, "the short dialect")
		}
		if got := inFlux(object); !fluxAgrees(got, reading, object) {
			fail(got[max(0, len(got)-80):], expressions.Current+"\n\n"+expressions.Failed)
		}
		if got := inArgo(object); got.status != healthOf(reading.State) {
			fail(got, script)
		}
		if got := guarded(object); reading.State == health.Stale && got.status == "Healthy" || reading.State == health.Ready && got.status != "Healthy" {
			fail(got, guard)
		}
	}
}
