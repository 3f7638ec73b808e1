package webhook

import (
	"encoding/json"
	"slices"

	"github.com/statute-dev/statute/policies"
)

// Render returns, as JSON, the mutating and the validating configuration that
// Run would register, and the resources whose filters did not fit in them.
func Render(config *policies.Config, crds []policies.CRD, r Registration, caBundle []byte) (configurations [][]byte, unfiltered []string, err error) {
	if err := r.validate(); err != nil {
		return nil, nil, err
	}
	snapshot := config.Snapshot(crds, r.ExcludeNamespaces)
	routes := snapshot.Routes()
	for _, phase := range phases() {
		configuration, coarse := r.builder(phase, caBundle).Build(snapshot, routes)
		data, err := json.Marshal(configuration)
		if err != nil {
			return nil, nil, err
		}
		configurations, unfiltered = append(configurations, data), append(unfiltered, coarse...)
	}
	slices.Sort(unfiltered)
	return configurations, slices.Compact(unfiltered), nil
}
