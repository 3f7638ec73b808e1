// Package scan evaluates what a cluster holds. It reads one page at a time, and
// keeps of each object no more than its name, edges and identity.
package scan

import (
	"context"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/statute-dev/statute/cmd/statute/internal/cluster"
	"github.com/statute-dev/statute/cmd/statute/internal/doctor"
	"github.com/statute-dev/statute/cmd/statute/internal/finding"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/listing"
	"github.com/statute-dev/statute/policies"
)

// Scanner remembers between runs since when each object has been waiting.
type Scanner struct {
	Client *cluster.Client
	Config *config.Config
	Doctor doctor.Doctor
	// Unattended leaves out the hint about what the caller may not test, which each scan would repeat.
	Unattended bool
	// Names limits the scan to some CRDs, and Namespace to one namespace.
	Names             []string
	Namespace         string
	ExcludeNamespaces []string
	EnrolledOnly      bool
	// Threshold is how long a generation or a request may wait for its controller.
	Threshold time.Duration
	// CountsOthers counts the findings of CRDs that are neither enrolled nor retrofitted, and does not emit them.
	CountsOthers bool
	// Progress is told of each resource, and now and then of its objects.
	Progress func(done, total int, resource string, objects int)

	waiting waits
}

// run is the state of one scan.
type run struct {
	*Scanner
	// config lacks the exceptions that have ended.
	config   *config.Config
	emit     func(finding.Located)
	selected func(namespace string) bool
	install  doctor.Result
	keys     map[string]*keyUse
	rows     []*Row
	total    int
}

// Run emits findings as it meets them. A resource that cannot be listed is a finding.
func (s *Scanner) Run(ctx context.Context, emit func(finding.Located)) ([]*Row, error) {
	s.Client.Rediscover()
	all, err := s.Client.CRDs(ctx, s.Config)
	if err != nil {
		return nil, err
	}
	r := &run{Scanner: s, config: s.Config.At(s.Client.Now()), emit: emit, keys: map[string]*keyUse{}}
	for i, crd := range all {
		all[i] = r.config.Resource(crd.CRD)
	}
	crds, err := r.choose(all)
	if err != nil {
		return nil, err
	}
	if r.selected, err = r.namespaces(ctx); err != nil {
		return nil, err
	}
	if err := r.examine(ctx, all); err != nil {
		return nil, err
	}
	children := r.children(all, crds)
	r.total = len(crds) + len(children)
	s.waiting.turn()
	for _, crd := range crds {
		r.scanCRD(ctx, crd)
	}
	for _, e := range children {
		r.scanChildren(ctx, e)
	}
	for _, row := range r.rows {
		if row.Policy != "" && s.Namespace == "" {
			row.UnusedKeys = row.keys.unused()
		}
	}
	return r.rows, ctx.Err()
}

func (r *run) start(e policies.Enrolment, resource config.Resource) *Row {
	row := rowOf(e)
	row.keys = r.keys[e.Policy]
	// A policy's keys may be on any of its resources. Labelled CRDs have nothing in common.
	if row.keys == nil || e.Policy == config.DefaultsName || e.Policy == "" {
		row.keys = newKeyUse(&resource.Policy.Rules.ChildIdentity)
		r.keys[e.Policy] = row.keys
	}
	r.rows = append(r.rows, row)
	r.progress(row)
	return row
}

// count reports whether the webhook would evaluate an object.
func (r *run) count(row *Row, resource config.Resource, o metav1.Object) bool {
	const progressEvery = 100
	if !r.selected(o.GetNamespace()) || !resource.Policy.Covers(o.GetNamespace()) {
		return false
	}
	row.keys.note(o)
	row.ByNamespace[o.GetNamespace()]++
	row.Objects++
	if row.Objects%progressEvery == 0 {
		r.progress(row)
	}
	return true
}

func (r *run) progress(row *Row) {
	if r.Progress != nil {
		r.Progress(len(r.rows), r.total, row.Resource, row.Objects)
	}
}

func (r *run) report(row *Row, about finding.Subject, remarks ...check.Finding) {
	about.Resource = row.Resource
	for _, remark := range remarks {
		f := about.With(remark)
		f.Policy = row.Policy
		if f.Counts() {
			row.Findings++
		}
		if row.IsChosen() || !r.CountsOthers {
			r.emit(f)
		}
	}
}

func (r *run) unreadable(ctx context.Context, row *Row, resource config.Resource, err error) {
	if ctx.Err() != nil || apierrors.IsNotFound(err) {
		return
	}
	row.Unreadable = true
	row.keys.incomplete = true
	f := check.New("scan/unreadable", "", "its objects were not evaluated: %v; in the chart, a group that the scan may not list belongs in scan.readGroups", err)
	r.report(row, finding.Subject{Kind: "Resource", Name: row.Resource}, resource.Excuse("", "", f)...)
}

func (r *run) choose(all []config.Resource) ([]config.Resource, error) {
	for _, name := range r.Names {
		if !slices.ContainsFunc(all, func(crd config.Resource) bool { return crd.GroupResource().String() == name }) {
			return nil, fmt.Errorf("there is no CRD named %q; give its full name, as `kubectl get crds` does", name)
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(crd config.Resource) bool {
		return len(r.Names) > 0 && !slices.Contains(r.Names, crd.GroupResource().String()) ||
			r.EnrolledOnly && !crd.IsEnrolled() && crd.Retrofit().Progress() == ""
	}), nil
}

// namespaces returns the test that the registration's namespaceSelector makes.
func (r *run) namespaces(ctx context.Context) (func(string) bool, error) {
	selector, err := metav1.LabelSelectorAsSelector(r.config.NamespaceSelector.Meta())
	if err != nil {
		return nil, err
	}
	matching := map[string]bool{}
	if !selector.Empty() {
		source := listing.Source{Resource: metav1.Unversioned.WithResource("namespaces"), LabelSelector: selector.String(), MetadataOnly: true}
		err := cluster.Each(ctx, r.Client, source, func(o *metav1.PartialObjectMetadata) error {
			matching[o.Name] = true
			return nil
		})
		if err != nil {
			return nil, fmt.Errorf("cannot apply the config's namespaceSelector: %w", err)
		}
	}
	return func(namespace string) bool {
		return namespace == "" || namespace == r.Namespace ||
			(selector.Empty() || matching[namespace]) && !slices.Contains(r.ExcludeNamespaces, namespace)
	}, nil
}
