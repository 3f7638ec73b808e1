package webhook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/util/retry"

	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/text"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/webhook/pipeline"
	"github.com/statute-dev/statute/webhook/registration"
)

// Static is a registration that someone other than the server keeps.
type Static struct {
	Config       *config.Config
	CRDs         []config.Resource
	Registration Registration
	// CABundle may be left out if something injects it.
	CABundle []byte
	// Cluster is needed by Apply. With it, Render takes the stored configurations into account.
	Cluster dynamic.Interface
}

// Render returns the two configurations as JSON, for server-side apply, and the resources whose match conditions did not fit.
func (s Static) Render(ctx context.Context) (configurations [][]byte, unfiltered []string, err error) {
	unfiltered, err = s.eachPhase(func(b registration.Builder, live *registration.Live, build func(registration.Builder) registration.Configuration) error {
		state := &registration.Stored{}
		if s.Cluster != nil {
			// Whoever may only list CRDs still gets a configuration, as does whoever renders before the install.
			stored, _ := live.Get(ctx)
			state = cmp.Or(stored, state)
		}
		b.Endpoint.Token = string(state.UID)
		config := build(b)
		state.KeepPlatforms(config)
		config.Webhooks = append(config.Webhooks, b.Retired(state, config)...)
		data, err := json.Marshal(config)
		configurations = append(configurations, data)
		return err
	})
	return configurations, unfiltered, err
}

var errNoCA = errors.New("no CA is stored or injected, so the API server would not trust the webhook; give --ca-file")

// Apply replaces the stored webhooks as the server would, and keeps the stored CA unless it has one.
func (s Static) Apply(ctx context.Context) (unfiltered []string, err error) {
	return s.eachPhase(func(b registration.Builder, live *registration.Live, build func(registration.Builder) registration.Configuration) error {
		return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
			state, err := live.Get(ctx)
			if apierrors.IsNotFound(err) {
				return fmt.Errorf("%s: %w", live.Name, registration.ErrAbsent)
			} else if err != nil {
				return err
			}
			if s.CABundle == nil && state.Trust != nil {
				b.Endpoint.CABundle = state.Trust.CABundle
			}
			if len(b.Endpoint.CABundle) == 0 && !state.Injected {
				return errNoCA
			}
			b.Endpoint.Token = string(state.UID)
			config := build(b)
			state.KeepPlatforms(config)
			_, err = live.Replace(ctx, state, config.Webhooks)
			return err
		})
	})
}

func (s Static) eachPhase(use func(registration.Builder, *registration.Live, func(registration.Builder) registration.Configuration) error) ([]string, error) {
	if err := s.Registration.validate(); err != nil {
		return nil, err
	}
	snapshot := pipeline.New(s.Config, s.CRDs, s.Registration.ExcludeNamespaces)
	var unfiltered []string
	build := func(b registration.Builder) registration.Configuration {
		config, coarse := b.Build(snapshot.Routes())
		unfiltered = append(unfiltered, coarse...)
		return config
	}
	for _, phase := range policies.Phases() {
		live := &registration.Live{Client: s.Cluster, Phase: phase, Name: s.Registration.Name}
		if err := use(s.Registration.builder(phase, s.CABundle), live, build); err != nil {
			return nil, err
		}
	}
	slices.Sort(unfiltered)
	return slices.Compact(unfiltered), nil
}

// Builtins returns, as JSON, the ValidatingAdmissionPolicies and bindings that make the checks with no server, and what they cannot do.
func (s Static) Builtins() (documents [][]byte, leftOut []string, err error) {
	if err := s.Registration.validate(); err != nil {
		return nil, nil, err
	}
	snapshot := pipeline.New(s.Config, s.CRDs, s.Registration.ExcludeNamespaces)
	builtins, leftOut := snapshot.Builtins()
	for _, b := range builtins {
		if registration.IsTooLong(b) {
			return nil, nil, fmt.Errorf("the policy %s has too many exceptions or globs for a ValidatingAdmissionPolicy; merge some with wider globs", text.Plain(b.Policy))
		}
	}
	for _, object := range registration.Builtins(s.Registration.Name, builtins) {
		fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
		if err != nil {
			return nil, nil, err
		}
		delete(fields, "status")
		data, err := json.Marshal(fields)
		if err != nil {
			return nil, nil, err
		}
		documents = append(documents, data)
	}
	return documents, leftOut, nil
}
