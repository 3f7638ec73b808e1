package reconcile

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/cmd/statute/internal/finding"
	"github.com/statute-dev/statute/cmd/statute/internal/kind"
)

// blockerTime is spent after the command's own time is up.
const blockerTime = 3 * time.Second

// blocker names the furthest dependency that is not ready, as the end of a message. A controller names only the nearest.
func (r *Requester) blocker(ctx context.Context, t kind.Target) string {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), blockerTime)
	defer cancel()
	found := ""
	seen := map[types.NamespacedName]bool{}
	for o := t.Object; o != nil; {
		node := t.Kind.CRD.Policy.Rules.Edges().Node(o.GetNamespace(), o.Object)
		seen[node.Key] = true
		o = nil
		for _, key := range node.Needs {
			if seen[key] {
				continue
			}
			blocked := "; it is blocked by the dependency " + finding.Name(key.Namespace, key.Name)
			dependency, err := r.Client.Objects.Resource(t.Kind.Resource).Namespace(key.Namespace).Get(ctx, key.Name, metav1.GetOptions{})
			if apierrors.IsNotFound(err) {
				return blocked + ", which does not exist"
			} else if err != nil {
				return found
			}
			if v := kind.Evaluate(t.Kind.Read(dependency)); v.State != kind.Ready {
				found, o = blocked+": "+v.Message, dependency
				break
			}
		}
	}
	return found
}
