package reconcile

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/internal/finding"
	"github.com/statute-dev/statute/internal/sequence"
)

// closure adds all that the targets depend on, before anything is requested.
// Dependencies get no companions: forcing one object must not force what it needs.
func (r *Requester) closure(ctx context.Context, targets []Target) ([]Target, sequence.Needs, error) {
	type key struct {
		kind *Kind
		name types.NamespacedName
	}
	nameOf := func(t Target) types.NamespacedName {
		return types.NamespacedName{Namespace: t.Object.GetNamespace(), Name: t.Object.GetName()}
	}
	position := map[key]int{}
	for i, t := range targets {
		position[key{t.Kind, nameOf(t)}] = i
	}
	var needs sequence.Needs
	for i := 0; i < len(targets); i++ {
		t := targets[i]
		needs = append(needs, nil)
		for _, name := range t.Kind.Node(t.Object.GetNamespace(), t.Object.Object).Needs {
			if _, known := position[key{t.Kind, name}]; !known {
				object, err := r.Client.Objects.Resource(t.Kind.Resource).Namespace(name.Namespace).Get(ctx, name.Name, metav1.GetOptions{})
				if err != nil {
					return nil, nil, fmt.Errorf("%s depends on %s: %w", finding.Name(nameOf(t)), finding.Name(name), err)
				}
				position[key{t.Kind, name}], targets = len(targets), append(targets, Target{Kind: t.Kind, Object: object})
			}
			needs[i] = append(needs[i], position[key{t.Kind, name}])
		}
	}
	if cycles := needs.Cycles(); cycles != nil {
		return nil, nil, fmt.Errorf("nothing was requested, because of the dependency cycle %s",
			cycles[0].Path(func(i int) string { return finding.Name(nameOf(targets[i])) }))
	}
	return targets, needs, nil
}
