// Package scan judges what a cluster holds. It reads one page at a time, and
// keeps of each object no more than its name, edges and identity.
package scan

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/statute-dev/statute/internal/cluster"
	"github.com/statute-dev/statute/internal/finding"
	"github.com/statute-dev/statute/policies"
)

const pageSize = 100

// Scanner remembers between runs since when each object has been waiting.
type Scanner struct {
	Client *cluster.Client
	Config *policies.Config
	// Names limits the scan to some CRDs, and Namespace to one namespace.
	Names             []string
	Namespace         string
	ExcludeNamespaces []string
	EnrolledOnly      bool
	// Threshold is how long a generation or a request may wait for its controller.
	Threshold time.Duration
	// Progress is told of each page.
	Progress func(done, total int, resource string, objects int)

	waiting waits
}

// Row describes one CRD, or one kind of child.
type Row struct {
	Record   string `json:"record"`
	Resource string `json:"resource"`
	// Policy and Mode are empty for a CRD that is not enrolled.
	Policy   string              `json:"policy"`
	Mode     policies.Mode       `json:"mode"`
	Child    bool                `json:"child"`
	Rules    []string            `json:"rules"`
	Inactive []policies.Inactive `json:"inactive"`
	// UnusedKeys are identity keys that no object of the policy has.
	UnusedKeys []string `json:"unusedKeys"`
	Objects    int      `json:"objects"`
	Findings   int      `json:"findings"`
	Unreadable bool     `json:"unreadable"`

	keys *keyUse
}

func rowOf(e policies.Enrolment) *Row {
	return &Row{
		Record: "resource", Resource: e.Resource.String(), Policy: e.Policy, Mode: e.Mode, Child: e.Child,
		Rules: append([]string{}, e.Rules...), Inactive: append([]policies.Inactive{}, e.Inactive...), UnusedKeys: []string{},
	}
}

// run is the state of one scan.
type run struct {
	*Scanner
	emit     func(finding.Finding)
	selected func(namespace string) bool
	groups   func() (*metav1.APIGroupList, error)
	keys     map[string]*keyUse
	rows     []*Row
	total    int
}

// Run emits findings as it meets them. A resource that cannot be listed is a finding.
func (s *Scanner) Run(ctx context.Context, emit func(finding.Finding)) ([]*Row, error) {
	all, err := s.Client.CRDs(ctx, s.Config)
	if err != nil {
		return nil, err
	}
	crds, err := s.choose(all)
	if err != nil {
		return nil, err
	}
	r := &run{Scanner: s, emit: emit, groups: sync.OnceValues(s.Client.Discovery.ServerGroups), keys: map[string]*keyUse{}}
	if r.selected, err = s.namespaces(ctx); err != nil {
		return nil, err
	}
	children := s.children(all, crds)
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

func (r *run) scanCRD(ctx context.Context, crd policies.CRD) {
	inspector, conventions := r.Config.Inspector(crd), r.Config.Conventions(crd)
	row := r.start(inspector.Enrolment(), conventions)
	for _, remark := range inspector.Schema() {
		r.report(row, finding.Finding{Kind: "CustomResourceDefinition", Name: row.Resource}.With(remark))
	}
	versions := crd.Versions()
	if len(versions) == 0 || r.Namespace != "" && !crd.Namespaced {
		return
	}
	about := finding.Finding{Kind: crd.Kind, Version: versions[0]}
	identities := newIdentities(conventions, row.keys)
	var nodes []policies.Node
	client := r.Client.Objects.Resource(crd.GroupResource().WithVersion(about.Version)).Namespace(r.Namespace)
	err := cluster.Each(ctx, client.List, metav1.ListOptions{Limit: pageSize}, func(o *unstructured.Unstructured) {
		about.Namespace, about.Name = o.GetNamespace(), o.GetName()
		nodes = append(nodes, conventions.Node(about.Namespace, o.Object))
		if !r.count(row, conventions, about.Namespace) {
			return
		}
		for _, remark := range append(inspector.Stored(about.Version, about.Namespace, o.Object), identities.add(o)...) {
			if remark, due := r.waiting.due(o, remark, r.Client.Now(), r.Threshold); due {
				r.report(row, about.With(remark))
			}
		}
	})
	if err != nil {
		r.unreadable(ctx, row, err)
	} else if conventions.ChecksDependencies {
		r.checkDependencies(row, about, conventions, nodes)
	}
}

func (r *run) start(e policies.Enrolment, conventions policies.Conventions) *Row {
	row := rowOf(e)
	// A policy's keys may be on any of its resources. Labelled CRDs have nothing in common.
	if row.keys = r.keys[e.Policy]; row.keys == nil || e.Policy == "defaults" || e.Policy == "" {
		row.keys = newKeyUse(conventions)
		r.keys[e.Policy] = row.keys
	}
	r.rows = append(r.rows, row)
	r.progress(row)
	return row
}

// count reports whether the webhook would judge an object in the namespace.
func (r *run) count(row *Row, conventions policies.Conventions, namespace string) bool {
	if !r.selected(namespace) || !conventions.Covers(namespace) {
		return false
	}
	if row.Objects++; row.Objects%pageSize == 0 {
		r.progress(row)
	}
	return true
}

func (r *run) progress(row *Row) {
	if r.Progress != nil {
		r.Progress(len(r.rows), r.total, row.Resource, row.Objects)
	}
}

func (r *run) report(row *Row, f finding.Finding) {
	if f.Resource = row.Resource; f.Counts() {
		row.Findings++
	}
	r.emit(f)
}

func (r *run) unreadable(ctx context.Context, row *Row, err error) {
	if ctx.Err() != nil || apierrors.IsNotFound(err) {
		return
	}
	row.Unreadable, row.keys.incomplete = true, true
	r.report(row, finding.Finding{
		Check: "scan/unreadable", Severity: policies.SeverityWarning, Kind: "Resource", Name: row.Resource,
		Message: fmt.Sprintf("its objects were not judged: %v", err),
	})
}

func (s *Scanner) choose(all []policies.CRD) ([]policies.CRD, error) {
	for _, name := range s.Names {
		if !slices.ContainsFunc(all, func(crd policies.CRD) bool { return crd.GroupResource().String() == name }) {
			return nil, fmt.Errorf("there is no CRD named %q; give its full name, as `kubectl get crds` does", name)
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(crd policies.CRD) bool {
		return len(s.Names) > 0 && !slices.Contains(s.Names, crd.GroupResource().String()) ||
			s.EnrolledOnly && s.Config.Inspector(crd).Enrolment().Policy == ""
	}), nil
}

// namespaces returns the test that the registration's namespaceSelector makes.
func (s *Scanner) namespaces(ctx context.Context) (func(string) bool, error) {
	selector, err := metav1.LabelSelectorAsSelector(s.Config.NamespaceSelector())
	if err != nil {
		return nil, err
	}
	matching := map[string]bool{}
	if !selector.Empty() {
		client := s.Client.Metadata.Resource(metav1.Unversioned.WithResource("namespaces"))
		if err := cluster.Each(ctx, client.List, metav1.ListOptions{Limit: pageSize, LabelSelector: selector.String()},
			func(o *metav1.PartialObjectMetadata) { matching[o.Name] = true }); err != nil {
			return nil, fmt.Errorf("cannot apply the config's namespaceSelector: %w", err)
		}
	}
	return func(namespace string) bool {
		return namespace == "" || namespace == s.Namespace ||
			(selector.Empty() || matching[namespace]) && !slices.Contains(s.ExcludeNamespaces, namespace)
	}, nil
}
