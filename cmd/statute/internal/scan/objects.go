package scan

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/statute-dev/statute/cmd/statute/internal/cluster"
	"github.com/statute-dev/statute/cmd/statute/internal/finding"
	"github.com/statute-dev/statute/cmd/statute/internal/kind"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/graph"
	"github.com/statute-dev/statute/internal/listing"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/policies/dependson"
)

func (r *run) scanCRD(ctx context.Context, crd policies.CRD) {
	inspector := r.config.Inspector(crd)
	e := inspector.Enrolment(r.ExcludeNamespaces...)
	row := r.start(e, inspector)
	row.InForce = r.inForce(e, func(config *policies.Config) policies.Inspector { return config.Inspector(crd) })
	if retrofit, concerned := inspector.Retrofit(); concerned {
		row.Retrofit = retrofit.State
	}
	r.report(row, finding.OfCRD(row.Resource), inspector.StoredSchema()...)
	versions := crd.Versions()
	if len(versions) == 0 || r.Namespace != "" && !crd.Namespaced {
		return
	}
	source := listing.Source{Resource: crd.GroupResource().WithVersion(versions[0]), Namespace: r.Namespace}
	ofKind := finding.Subject{APIVersion: source.Resource.GroupVersion().String(), Kind: crd.Kind, Version: versions[0]}
	census := inspector.Census()
	var all graph.Graph
	var dependants []graph.Node
	err := cluster.Each(ctx, r.Client, source, func(o *unstructured.Unstructured) error {
		node := inspector.Rules().Edges().Node(o.GetNamespace(), o.Object)
		all.Set(node)
		var remarks []check.Finding
		if r.count(row, inspector, o) {
			remarks = append(inspector.Stored(ofKind.Version, o.GetNamespace(), o.Object), census(o)...)
			if node.Needs != nil || node.Follows != nil {
				dependants = append(dependants, node)
			}
		} else {
			// The retrofit reaches every namespace.
			remarks = inspector.Stamps(ofKind.Version, o.Object)
		}
		r.report(row, ofKind.Of(o), r.due(row, inspector, o, remarks)...)
		return nil
	})
	if err != nil {
		r.unreadable(ctx, row, inspector, err)
		return
	}
	r.checkLinks(row, ofKind, inspector, &all, dependants)
}

// due leaves out the waits that are no fault yet.
func (r *run) due(row *Row, inspector policies.Inspector, o *unstructured.Unstructured, remarks []check.Finding) []check.Finding {
	var due []check.Finding
	undated := false
	for _, remark := range remarks {
		if remark.Pending == "" {
			due = append(due, remark)
			continue
		}
		if reader := inspector.Reader(o.GroupVersionKind().Version); kind.Suspension(reader, o) != "" || kind.HasNoController(reader, o) {
			continue
		}
		age, dated := r.waiting.age(o, remark, r.Client.Now())
		if age >= r.Threshold {
			remark.Message += " (for at least " + duration.HumanDuration(age) + ")"
			due = append(due, remark)
		} else if !dated {
			undated = true
		}
	}
	if undated {
		row.Undated++
	}
	return due
}

func (r *run) checkLinks(row *Row, about finding.Subject, inspector policies.Inspector, all *graph.Graph, dependants []graph.Node) {
	report := func(key types.NamespacedName, links dependson.Links) {
		about.Namespace, about.Name = key.Namespace, key.Name
		r.report(row, about, inspector.Links(key, links)...)
	}
	for _, node := range dependants {
		var links dependson.Links
		for _, key := range slices.Concat(node.Needs, node.Follows) {
			_, exists := all.Lockstep(key)
			if !exists && (r.Namespace == "" || key.Namespace == r.Namespace) {
				links.Missing = append(links.Missing, key)
			}
		}
		report(node.Key, links)
	}
	for _, cycle := range all.Cycles() {
		if r.selected(cycle[0].Namespace) {
			report(cycle[0], dependson.Links{Cycle: cycle})
		}
	}
}
