package filters_test

import (
	"cmp"
	"slices"
	"testing"
	"time"

	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/statute-dev/statute/e2e/lab"
	"github.com/statute-dev/statute/e2e/matrix"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/policies/filters"
	"github.com/statute-dev/statute/webhook/pipeline"
)

// cost is the time that some expressions take for one cell of the matrix.
type cost struct {
	cell string
	time time.Duration
}

// fastest is the least of some tries, which is steady on a busy machine.
func fastest(try func()) time.Duration {
	least := time.Hour
	for range 30 {
		start := time.Now()
		try()
		least = min(least, time.Since(start))
	}
	return least
}

// BenchmarkFilters shows what the API server spends in CEL on each cell of the matrix. With -v it lists them.
func BenchmarkFilters(b *testing.B) {
	filters := func(s *pipeline.Snapshot) func(check.Request) {
		server := newAPIServer()
		return func(c check.Request) {
			_, err := server.route(b, s.Routes(), c)
			lab.Must(b, err)
		}
	}
	b.Run("conforming", func(b *testing.B) { timeMatrix(b, check.Enforce, matrix.Conforming(), filters) })
	b.Run("warned", func(b *testing.B) { timeMatrix(b, check.Warn, matrix.WithoutGeneration(), filters) })
	b.Run("conforming to built-in policies", func(b *testing.B) { timeMatrix(b, check.Enforce, matrix.Conforming(), builtins(b)) })
	b.Run("warned by built-in policies", func(b *testing.B) { timeMatrix(b, check.Warn, matrix.WithoutGeneration(), builtins(b)) })
}

func timeMatrix(b *testing.B, mode check.Mode, writes []matrix.Write, prepare func(*pipeline.Snapshot) func(check.Request)) {
	var costs []cost
	for _, setting := range matrix.Settings() {
		snapshot := matrix.Snapshot(b, mode, setting.Installed)
		admit := prepare(snapshot)
		for _, p := range setting.Timed {
			for _, w := range writes {
				if c := w.Change(p); w.IsRouted(p, snapshot) {
					costs = append(costs, cost{p.Name + ", " + setting.Name + ", " + w.Name, fastest(func() { admit(c) })})
				}
			}
		}
	}
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(b.time, a.time) })
	for _, c := range costs {
		b.Logf("%5d µs  %s", c.time.Microseconds(), c.cell)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(costs[len(costs)/2].time.Microseconds()), "median-µs")
	b.ReportMetric(float64(costs[0].time.Microseconds()), "worst-µs")
}

// builtins runs the built-in policies that see a write.
func builtins(b *testing.B) func(*pipeline.Snapshot) func(check.Request) {
	return func(s *pipeline.Snapshot) func(check.Request) {
		all, _ := s.Builtins()
		validators := make([]validating.Validator, len(all))
		return func(c check.Request) {
			for i, one := range all {
				if !slices.ContainsFunc(one.Routes, func(r filters.Route) bool { return reaches(r, c) }) {
					continue
				}
				if validators[i] == nil {
					validators[i] = compileBuiltin(b, one.Spec)
				}
				validators[i].Validate(b.Context(), c.Resource, attributes(c), nil, nil, celconfig.RuntimeCELCostBudget, nil)
			}
		}
	}
}
