// Package e2e_test tests Statute as a black box, on a real API server. Run it with `make e2e`.
package e2e_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	fluxerrors "github.com/fluxcd/pkg/ssa/errors"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/statute-dev/statute/e2e/lab"
)

const (
	requestKey = "reconcile.fluxcd.io/requestedAt"
	enforceAll = "config: {policies: {all: {mode: Enforce, match: [{groups: [example.com]}]}}}"
)

func TestMain(m *testing.M) {
	lab.Prepare()
	m.Run()
}

// start returns a cluster with cert-manager and the CRD widgets.example.com.
func start(t *testing.T) *lab.Cluster {
	t.Helper()
	t.Parallel()
	c := lab.Start(t)
	c.StartCertManager()
	c.Apply(lab.CRD("example.com", "Widget", lab.Slotted))
	return c
}

func object(kind, name, spec string) *unstructured.Unstructured {
	return lab.Object("{apiVersion: example.com/v1, kind: %s, metadata: {namespace: default, name: %s}, spec: {%s}}", kind, name, spec)
}

// denial returns nil if err is Statute's refusal, in the form that Flux does not delete on.
func denial(err error, check string) error {
	return lab.Expect(apierrors.IsForbidden(err) && strings.Contains(err.Error(), check+": ") && !fluxerrors.IsImmutableError(err),
		"want a plain 403 for %s, got: %v", check, err)
}

// awaitEnforced waits until a kind's spec triggers are denied, or no longer are.
func awaitEnforced(c *lab.Cluster, kind string, enforced bool) {
	c.T.Helper()
	lab.Eventually(c.T, fmt.Sprintf("enforcement on %s is %t", kind, enforced), func() error {
		err := c.Admin.Create(c.T.Context(), object(kind, "probe", "reconcileAt: now"), client.DryRunAll)
		if enforced {
			return denial(err, "spec-trigger/set")
		}
		return err
	})
}

// conform grades the controller of a manifest, with a short idle time.
func conform(c *lab.Cluster, manifest, update string) lab.Result {
	c.T.Helper()
	return c.Start(manifest, "statute", "conform", "-f", "-", "--update", update, "--idle=1s").Wait()
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is not in:\n%s", part, text)
		}
	}
}

func exits(t *testing.T, result lab.Result, status int, parts ...string) {
	t.Helper()
	if result.Status != status {
		t.Fatalf("status %d, want %d:\n%s", result.Status, status, result.Text())
	}
	contains(t, result.Text(), parts...)
}

func jsonLines[T any](t *testing.T, text string) []T {
	t.Helper()
	var all []T
	for line := range strings.Lines(text) {
		var item T
		lab.Must(t, json.Unmarshal([]byte(line), &item))
		all = append(all, item)
	}
	return all
}

// control runs a controller-runtime controller as the user. A nil scheme is the built-in one.
func control(t *testing.T, user *lab.User, scheme *runtime.Scheme, watch func(*builder.Builder) reconcile.Func) (stop func()) {
	t.Helper()
	m, err := manager.New(user.Config, manager.Options{
		Scheme: scheme, Metrics: metricsserver.Options{BindAddress: "0"}, Controller: config.Controller{SkipNameValidation: new(true)},
	})
	lab.Must(t, err)
	b := builder.ControllerManagedBy(m)
	reconciler := watch(b)
	lab.Must(t, b.Complete(reconciler))
	return lab.Go(t, func(ctx context.Context) { _ = m.Start(ctx) })
}
