package scan

import (
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/statute-dev/statute/internal/check"
)

func TestHowLongAGenerationHasWaited(t *testing.T) {
	now := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	entry := func(subresource, field string, hoursAgo time.Duration) metav1.ManagedFieldsEntry {
		return metav1.ManagedFieldsEntry{
			Subresource: subresource,
			Time:        new(metav1.NewTime(now.Add(-hoursAgo * time.Hour))),
			FieldsV1:    metav1.NewFieldsV1(`{"f:` + field + `":{}}`),
		}
	}
	type entries = []metav1.ManagedFieldsEntry
	for name, test := range map[string]struct {
		generation int64
		writes     entries
		want       time.Duration
	}{
		"since spec was written":                    {2, entries{entry("status", "status", 5), entry("", "spec", 2)}, 2 * time.Hour},
		"since the creation":                        {1, entries{entry("", "spec", 3), entry("status", "status", 1)}, 3 * time.Hour},
		"not known after a field was only removed":  {2, entries{entry("", "spec", 5), entry("status", "status", 4)}, 0},
		"and a label written before that is no use": {2, entries{entry("", "spec", 5), entry("status", "status", 4), entry("", "metadata", 3)}, 0},
	} {
		o := &unstructured.Unstructured{}
		o.SetGeneration(test.generation)
		o.SetManagedFields(test.writes)
		remark := check.Finding{Path: "status.observedGeneration", Pending: "observed 1"}
		var w waits
		for _, elapsed := range []time.Duration{0, time.Minute} {
			w.turn()
			if age, hasGeneration := w.age(o, remark, now.Add(elapsed)); age != test.want+elapsed || hasGeneration != (test.want > 0) {
				t.Errorf("%s: after %s, got %s, %t", name, elapsed, age, hasGeneration)
			}
		}
	}
}
