// Package crdwatch keeps a snapshot current, as CRDs change and exceptions end.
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
	apiextensions "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset/typed/apiextensions/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/listing"
	"github.com/statute-dev/statute/internal/mirror"
)

const (
	// pause lets a burst of changes, such as an operator's install, arrive together.
	pause = 50 * time.Millisecond
	// clockCheck notices an exception's end. A timer would not follow a clock that is set.
	clockCheck = 250 * time.Millisecond
)

type watcher struct {
	config  *config.Config
	changed mirror.Signal

	mu     sync.Mutex
	crds   map[string]config.Resource
	listed bool
}

// Run calls publish with the config as of now and all CRDs: once they are
// listed, after each change of their facts, and when an exception ends.
func Run(ctx context.Context, client apiextensions.ApiextensionsV1Interface, parsed *config.Config, log logr.Logger,
	publish func(*config.Config, []config.Resource),
) {
	w := &watcher{config: parsed, changed: mirror.NewSignal(), crds: map[string]config.Resource{}}
	var wg sync.WaitGroup
	defer wg.Wait()
	wg.Go(func() { w.follow(ctx, client, log) })
	clock := time.NewTicker(clockCheck)
	defer clock.Stop()
	var due time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case now := <-clock.C:
			if due.IsZero() || now.Before(due) {
				continue
			}
		case <-w.changed:
		}
		current := parsed.At(time.Now())
		due = current.NextChange()
		publish(current, w.all())
		time.Sleep(pause)
	}
}

func (w *watcher) follow(ctx context.Context, client apiextensions.ApiextensionsV1Interface, log logr.Logger) {
	mirror.Mirror[apiextensionsv1.CustomResourceDefinition]{
		Source: listing.Source{Client: client.RESTClient(), Resource: apiextensionsv1.SchemeGroupVersion.WithResource("customresourcedefinitions")},
		Watch:  client.CustomResourceDefinitions().Watch,
		Set: func(crd *apiextensionsv1.CustomResourceDefinition) {
			facts := w.config.Describe(crd)
			w.update(func() bool {
				was := w.crds[crd.Name]
				w.crds[crd.Name] = facts
				return !reflect.DeepEqual(was.CRD, facts.CRD)
			})
		},
		Delete: func(key types.NamespacedName) {
			w.update(func() bool {
				delete(w.crds, key.Name)
				return true
			})
		},
		Listed: func(err error) {
			if err != nil {
				log.Error(err, "cannot follow CRDs; retrying")
				return
			}
			w.update(func() bool {
				w.listed = true
				return true
			})
		},
	}.Run(ctx)
}

// update makes a change, which reports whether it changed anything.
func (w *watcher) update(change func() bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if change() && w.listed {
		w.changed.Raise()
	}
}

func (w *watcher) all() []config.Resource {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Collect(maps.Values(w.crds))
}
