package pipeline_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/internal/graph"
	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies"
)

// chain makes each object need the next few, and the last one the widget under review.
func chain(length, edges int) *graph.Graph {
	key := func(i int) types.NamespacedName {
		if i >= length {
			return types.NamespacedName{Namespace: "shop", Name: "cart"}
		}
		return types.NamespacedName{Namespace: "shop", Name: fmt.Sprint("n", i)}
	}
	all := &graph.Graph{}
	for i := range length {
		node := graph.Node{Key: key(i)}
		for next := range edges {
			node.Needs = append(node.Needs, key(i+1+next))
		}
		all.Set(node)
	}
	return all
}

func TestALongChainOverflowsNothing(t *testing.T) {
	write := ruletest.Case{Rules: "dependsOn: {}", New: "spec: {dependsOn: [{name: n0}]}"}
	c := write.Change(t, ruletest.Main)
	c.Dependencies = chain(300_000, 1)
	findings := write.Snapshot(t).Decide(policies.Validating, c).Findings
	if len(findings) != 1 || !strings.Contains(findings[0].Message, "n10 -> (299989 more) -> shop/cart") {
		t.Errorf("got %+v", findings)
	}
}

func BenchmarkCycleAmong10000Objects(b *testing.B) {
	for _, edges := range []int{1, 10} {
		b.Run(fmt.Sprint("edges=", edges), func(b *testing.B) {
			write := ruletest.Case{Rules: "dependsOn: {}", New: "spec: {dependsOn: [{name: n0}]}"}
			s, c := write.Snapshot(b), write.Change(b, ruletest.Main)
			c.Dependencies = chain(10_000, edges)
			for b.Loop() {
				if s.Decide(policies.Validating, c).Findings == nil {
					b.Fatal("the cycle was missed")
				}
			}
		})
	}
}

// BenchmarkTenTimesAsLarge reports the time for ten times the conditions and annotations, as a ratio.
func BenchmarkTenTimesAsLarge(b *testing.B) {
	s := ruletest.Case{Rules: "observedGeneration: {stampFrom: Generation}, statusChurn: {damp: true}"}.Snapshot(b)
	evaluate := func(size int) func() time.Duration {
		object := func(value int) string {
			var conditions, keys strings.Builder
			for i := range size {
				fmt.Fprintf(&conditions, "{type: T%d, message: m%d, lastTransitionTime: t}, ", i, value)
				fmt.Fprintf(&keys, "k%d: v%d, ", i, value)
			}
			return "metadata: {annotations: {" + keys.String() + "}}, status: {conditions: [" + "conditions/string" + "]}"
		}
		c := ruletest.Case{Old: object(1), New: object(2)}.Change(b, ruletest.Main)
		return func() time.Duration {
			start := time.Now()
			for _, c.Subresource = range []string{"", "status"} {
				s.Decide(policies.Mutating, c)
				s.Decide(policies.Validating, c)
			}
			return time.Since(start)
		}
	}
	small, large := evaluate(200), evaluate(2000)
	var smallTime, largeTime time.Duration
	for b.Loop() {
		// Equal work on both sides gives each an equal share of the garbage collector.
		for range 10 {
			smallTime += small()
		}
		largeTime += large()
	}
	b.ReportMetric(10*float64(largeTime)/float64(smallTime), "times")
}
