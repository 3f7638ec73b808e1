package metrics

import (
	"reflect"
	"slices"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/testutil/promlint"
)

func TestEveryMetricKeepsToPrometheusConventionsAndNamesNoObjectOrUser(t *testing.T) {
	m := New()
	registry := prometheus.NewPedanticRegistry()
	declared := 0
	for _, field := range reflect.VisibleFields(reflect.TypeOf(*m)) {
		collector, isOne := reflect.ValueOf(*m).FieldByIndex(field.Index).Interface().(prometheus.Collector)
		if isOne && field.Name != "Registry" {
			addSample(collector)
			registry.MustRegister(collector)
			declared++
		}
	}
	families, err := registry.Gather()
	if err != nil || len(families) != declared {
		t.Fatalf("gathered %d of %d metrics: %v", len(families), declared, err)
	}
	if problems, err := promlint.NewWithMetricFamilies(families).Lint(); err != nil || problems != nil {
		t.Errorf("got %v, %v", problems, err)
	}
	for _, family := range families {
		for _, label := range family.GetMetric()[0].GetLabel() {
			if slices.Contains([]string{"name", "namespace", "user"}, label.GetName()) {
				t.Errorf("%s has the label %s", family.GetName(), label.GetName())
			}
		}
	}
}

// addSample makes a vector show up. It takes only the right number of labels, which it does not tell.
func addSample(collector prometheus.Collector) {
	for labels := []string{"a"}; len(labels) < 10; labels = append(labels, "a") {
		switch vector := collector.(type) {
		case *prometheus.CounterVec:
			_, _ = vector.GetMetricWithLabelValues(labels...)
		case *prometheus.GaugeVec:
			_, _ = vector.GetMetricWithLabelValues(labels...)
		case *prometheus.HistogramVec:
			_, _ = vector.GetMetricWithLabelValues(labels...)
		}
	}
}
