// Package crdwatch keeps the facts of a cluster's CRDs current.
package crdwatch

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/go-logr/logr"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/webhook/internal/mirror"
)

const (
	// pageSize is small because one schema can take megabytes once decoded.
	pageSize = 10
	// pause lets a burst of changes, such as an operator's install, arrive together.
	pause = 50 * time.Millisecond
)

// Run calls publish with all CRDs: once they are listed, and after each change of their facts.
func Run(ctx context.Context, client mirror.Client[*apiextensionsv1.CustomResourceDefinitionList],
	config *policies.Config, log logr.Logger, publish func([]policies.CRD),
) {
	var mu sync.Mutex
	crds, listed, changed := map[string]policies.CRD{}, false, mirror.NewSignal()
	update := func(change func() bool) {
		mu.Lock()
		defer mu.Unlock()
		if change() && listed {
			changed.Raise()
		}
	}
	var wg sync.WaitGroup
	defer wg.Wait()
	wg.Go(func() {
		mirror.Run(ctx, client, mirror.Mirror[*apiextensionsv1.CustomResourceDefinition]{
			Options: metav1.ListOptions{Limit: pageSize},
			Set: func(crd *apiextensionsv1.CustomResourceDefinition) {
				facts := config.Describe(crd)
				update(func() bool {
					was := crds[crd.Name]
					crds[crd.Name] = facts
					return !reflect.DeepEqual(was, facts)
				})
			},
			Delete: func(key types.NamespacedName) { update(func() bool { delete(crds, key.Name); return true }) },
			Listed: func(err error) {
				if err != nil {
					log.Error(err, "cannot follow CRDs; retrying")
					return
				}
				update(func() bool { listed = true; return true })
			},
		})
	})
	for {
		select {
		case <-ctx.Done():
			return
		case <-changed:
		}
		mu.Lock()
		all := slices.Collect(maps.Values(crds))
		mu.Unlock()
		publish(all)
		time.Sleep(pause)
	}
}
