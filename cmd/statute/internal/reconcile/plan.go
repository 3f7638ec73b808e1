package reconcile

import (
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/cmd/statute/internal/finding"
	"github.com/statute-dev/statute/cmd/statute/internal/kind"
	"github.com/statute-dev/statute/internal/graph"
)

// step is one object's request, after those of some others.
type step struct {
	Target
	after   []earlier
	done    chan struct{}
	failure error
}

type earlier struct {
	step *step
	// role is "source" or "dependency".
	role string
	// needed is false if it only goes first, and may fail.
	needed bool
}

type planner struct {
	*Requester
	steps []*step
	byKey map[types.NamespacedName]*step
}

// keyOf tells objects of different resources apart.
func keyOf(resource schema.GroupVersionResource, namespace, name string) types.NamespacedName {
	return types.NamespacedName{Namespace: resource.GroupResource().String() + " " + namespace, Name: name}
}

func (s *step) key() types.NamespacedName {
	return keyOf(s.Kind.Resource, s.Object.GetNamespace(), s.Object.GetName())
}

// plan adds all that goes before the targets, before anything is requested.
// Those get no companions: forcing one object must not force what it needs.
func (r *Requester) plan(ctx context.Context, targets []Target) ([]*step, error) {
	p := &planner{Requester: r, byKey: map[types.NamespacedName]*step{}}
	for _, t := range targets {
		p.add(t)
	}
	for i := 0; i < len(p.steps); i++ {
		if err := p.expand(ctx, p.steps[i]); err != nil {
			return nil, err
		}
	}
	return p.steps, p.untangle()
}

func (p *planner) add(t Target) *step {
	s := &step{Target: t, done: make(chan struct{})}
	if p.byKey[s.key()] == nil {
		p.byKey[s.key()] = s
		p.steps = append(p.steps, s)
	}
	return p.byKey[s.key()]
}

func (p *planner) expand(ctx context.Context, s *step) error {
	if p.WithDependencies {
		node := s.Kind.CRD.Policy.Rules.Edges().Node(s.Object.GetNamespace(), s.Object.Object)
		for i, key := range slices.Concat(node.Needs, node.Follows) {
			if err := p.link(ctx, s, s.Kind, key, earlier{role: "dependency", needed: i < len(node.Needs)}); err != nil {
				return err
			}
		}
	}
	if !p.WithSource {
		return nil
	}
	for _, source := range sourcesOf(s.Target.Target) {
		mapping, err := p.Mapper.RESTMapping(source.kind)
		if err != nil {
			return fmt.Errorf("%s has the source %s: %w", s, source.key.Name, err)
		}
		k, err := p.Kinds.Of(ctx, mapping.Resource)
		if err != nil {
			return err
		}
		// Whatever makes such an object takes no request through it.
		if CanRequest(k) != nil || CanWait(k) != nil {
			continue
		}
		if err := p.link(ctx, s, k, source.key, earlier{role: "source", needed: true}); err != nil {
			return err
		}
	}
	return nil
}

func (p *planner) link(ctx context.Context, s *step, k *kind.Kind, key types.NamespacedName, e earlier) error {
	e.step = p.byKey[keyOf(k.Resource, key.Namespace, key.Name)]
	if e.step == nil {
		object, err := p.Client.Objects.Resource(k.Resource).Namespace(key.Namespace).Get(ctx, key.Name, metav1.GetOptions{})
		if err != nil {
			return fmt.Errorf("%s has the %s %s: %w", s, e.role, finding.Name(key.Namespace, key.Name), err)
		}
		e.step = p.add(Target{Target: kind.Target{Kind: k, Object: object}})
	}
	s.after = append(s.after, e)
	return nil
}

// untangle refuses a cycle of needs. In any other, it drops the edges that only order.
func (p *planner) untangle() error {
	var all graph.Graph
	for _, s := range p.steps {
		node := graph.Node{Key: s.key()}
		for _, e := range s.after {
			if e.needed {
				node.Needs = append(node.Needs, e.step.key())
			} else {
				node.Follows = append(node.Follows, e.step.key())
			}
		}
		all.Set(node)
	}
	if cycles := all.Cycles(); cycles != nil {
		var names []string
		for _, key := range cycles[0] {
			names = append(names, finding.Name(p.byKey[key].Object.GetNamespace(), key.Name))
		}
		return fmt.Errorf("nothing was requested, because of the dependency cycle %s", graph.Spell(names))
	}
	placed := map[*step]bool{}
	for _, key := range all.Order() {
		s := p.byKey[key]
		s.after = slices.DeleteFunc(s.after, func(e earlier) bool { return !placed[e.step] })
		placed[s] = true
	}
	return nil
}
