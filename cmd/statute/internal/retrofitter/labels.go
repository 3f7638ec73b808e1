package retrofitter

import (
	"context"
	"maps"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/statute-dev/statute/cmd/statute/internal/trust"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/retrofit"
)

// labels are those that a CRD is to have. An empty value takes one off, and one that is not listed stays as it is.
type labels map[string]string

// chooseLabels translates unasked where kstatus could miss a failure, and the list is known to take another writer.
func (r *Retrofitter) chooseLabels(ctx context.Context, stored definition, result *Result) (labels, error) {
	chosen := labels{retrofit.Label: "true"}
	for key, flag := range map[string]*bool{retrofit.TranslateLabel: r.Translate, retrofit.AssumeLabel: r.Assume} {
		switch {
		case flag == nil:
		case *flag:
			chosen[key] = "true"
		default:
			chosen[key] = ""
		}
	}
	versions := stored.crd.Versions()
	if r.Translate != nil || slices.Contains(stored.crd.OptionsAtWork(), "translate") || len(versions) == 0 {
		return chosen, nil
	}
	usage, err := trust.Observe(ctx, r.Client, stored.crd, versions[0])
	if err != nil || ptr.Deref(stored.crd.ReportsByReady(versions[0], usage), false) {
		return chosen, err
	}
	translating := maps.Clone(chosen)
	translating[retrofit.TranslateLabel] = "true"
	planned, err := r.plan(stored, translating)
	switch {
	case err != nil || !planned.crd.Version(versions[0]).Retrofit.Added.Translate:
		return chosen, err
	case !stored.crd.SharesConditions(usage):
		result.warn("%s", retrofit.TranslateRisk)
		return chosen, nil
	}
	return translating, nil
}

// label returns what gives a CRD some labels.
func (d definition) label(wanted labels) (operations []jsonmap.Operation) {
	at := fieldpath.At("metadata", "labels")
	for _, key := range slices.Sorted(maps.Keys(wanted)) {
		path := at.Key(key).JSON()
		switch stored, has := d.GetLabels()[key]; {
		case wanted[key] == "" && has:
			operations = append(operations, jsonmap.Operation{Op: "remove", Path: path})
		case wanted[key] != stored:
			operations = append(operations, jsonmap.Operation{Op: "add", Path: path, Value: wanted[key]})
		}
	}
	if operations != nil && d.GetLabels() == nil {
		return slices.Insert(operations, 0, jsonmap.Operation{Op: "add", Path: at.JSON(), Value: map[string]string{}})
	}
	return operations
}
