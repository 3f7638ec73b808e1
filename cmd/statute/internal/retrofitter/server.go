package retrofitter

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/retrofit"
	"github.com/statute-dev/statute/webhook/registration"
)

// answerTime covers a webhook that is just being registered.
const answerTime = 2 * time.Second

var errNoServer = errors.New("no Statute server has answered, and the retrofit needs one; " +
	"check that the chart is installed, that its pods are ready, and that no policy has the retrofit in Audit or Disabled")

// answer is what the server makes of a CRD that asks for the retrofit.
type answer struct{ came, mayRepair bool }

// ask sends the CRD as a dry run without the retrofit, so that a server shows itself by putting that in.
func (r *Retrofitter) ask(ctx context.Context, name string, chosen labels) (answer, error) {
	stored, err := r.get(ctx, name)
	if err != nil {
		return answer{}, err
	}
	operations := append(stored.takeOut(), stored.label(chosen)...)
	answered, warnings, err := r.patchCRD(ctx, name, operations, true)
	refused := slices.ContainsFunc(warnings, func(text string) bool { return strings.Contains(text, retrofit.MayNotRepair) })
	return answer{came: refused || answered.crd.IsRetrofitted(), mayRepair: !refused && answered.crd.IsRetrofitted()}, err
}

// prepareServer returns once a server answers that may repair the resource. It leaves no grant otherwise.
func (r *Retrofitter) prepareServer(ctx context.Context, resource schema.GroupResource, chosen labels, result *Result) error {
	var latest answer
	await := func(timeout time.Duration, wanted *bool) error {
		return r.until(ctx, timeout, func(context.Context) (_ bool, err error) {
			latest, err = r.ask(ctx, result.Name, chosen)
			return *wanted, err
		})
	}
	if err := await(min(answerTime, r.Timeout), &latest.came); errors.Is(err, errTimedOut) {
		return errNoServer
	} else if err != nil {
		return err
	}

	granted, err := r.grant(ctx, resource, result)
	if err == nil && granted {
		err = await(r.Timeout, &latest.mayRepair)
	}
	if err == nil && latest.mayRepair {
		return nil
	}
	if granted {
		_, revokeErr := r.revoke(context.WithoutCancel(ctx), result.Name, result)
		err = cmp.Or(revokeErr, err)
	}
	if err != nil && !errors.Is(err, errTimedOut) {
		return err
	}
	rules, _ := json.Marshal(repairRules(resource))
	return fmt.Errorf("%s; add %s to the chart's rbac.repairGroups, or these rules to a ClusterRole of its account: %s", retrofit.MayNotRepair, resource.Group, rules)
}

// awaitEntry returns once the API server is told to send a resource's status writes to the retrofit, if the user may see that.
func (r *Retrofitter) awaitEntry(ctx context.Context, resource schema.GroupResource) error {
	isStatic := strings.EqualFold(r.Chart.Registration.Mode, "Static")
	err := r.until(ctx, r.Timeout, func(ctx context.Context) (bool, error) {
		live := &registration.Live{Client: r.Client.Objects, Phase: policies.Mutating, Name: cmp.Or(r.Chart.FullnameOverride, "statute")}
		state, err := live.Get(ctx)
		stamped := err == nil && state.Retrofitted[resource]
		switch {
		case apierrors.IsForbidden(err) || apierrors.IsNotFound(err):
			return true, nil
		case err == nil && isStatic && !stamped:
			return false, errTimedOut
		}
		return stamped, err
	})
	if errors.Is(err, errTimedOut) {
		return errors.New("the CRD is edited, but its status writes do not reach Statute yet, so readers wait for new objects; " +
			"in Static mode, run `statute render --apply` now, and then this command again")
	}
	return err
}
