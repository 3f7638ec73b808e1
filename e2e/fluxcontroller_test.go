package e2e_test

import (
	"context"
	"encoding/json"
	"strings"
	"sync"
	"testing"
	"time"

	fluxmeta "github.com/fluxcd/pkg/apis/meta"
	"github.com/fluxcd/pkg/runtime/conditions"
	"github.com/fluxcd/pkg/runtime/patch"
	"github.com/fluxcd/pkg/runtime/predicates"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/statute-dev/statute/e2e/lab"
)

const versionLabel = "app.kubernetes.io/version"

// HelmRelease is the part of Flux's kind that the controller below uses.
type HelmRelease struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		DependsOn []fluxmeta.NamespacedObjectReference `json:"dependsOn,omitempty"`
		Values    map[string]string                    `json:"values,omitempty"`
	} `json:"spec"`
	Status struct {
		ObservedGeneration              int64              `json:"observedGeneration,omitempty"`
		Conditions                      []metav1.Condition `json:"conditions,omitempty"`
		LastHandledForceAt              string             `json:"lastHandledForceAt,omitempty"`
		fluxmeta.ReconcileRequestStatus `json:",inline"`
	} `json:"status"`
}

type HelmReleaseList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata"`
	Items           []HelmRelease `json:"items"`
}

func clone[T any](from *T) *T {
	to := new(T)
	data, _ := json.Marshal(from)
	_ = json.Unmarshal(data, to)
	return to
}

func (h *HelmRelease) DeepCopyObject() runtime.Object            { return clone(h) }
func (l *HelmReleaseList) DeepCopyObject() runtime.Object        { return clone(l) }
func (h *HelmRelease) GetConditions() []metav1.Condition         { return h.Status.Conditions }
func (h *HelmRelease) SetConditions(c []metav1.Condition)        { h.Status.Conditions = c }
func (h *HelmRelease) GetLastHandledForceRequestStatus() *string { return &h.Status.LastHandledForceAt }
func (h *HelmRelease) GetLastHandledReconcileRequest() string {
	return h.Status.GetLastHandledReconcileRequest()
}

// rollout is one pass that got past its dependencies.
type rollout struct {
	name, version string
	forced        bool
}

// fluxController reports as Flux's controllers do, with their libraries. It installs nothing.
type fluxController struct {
	direct client.Client

	mu       sync.Mutex
	rollouts []rollout
}

func installFluxCRDs(c *lab.Cluster) {
	c.T.Helper()
	var crds []string
	for document := range strings.SplitSeq(c.Run("flux", "install", "--export"), "\n---\n") {
		if strings.Contains(document, "\nkind: CustomResourceDefinition\n") {
			crds = append(crds, document)
		}
	}
	c.Apply(crds...)
}

func startFlux(t *testing.T, c *lab.Cluster) *fluxController {
	t.Helper()
	installFluxCRDs(c)
	scheme, version := runtime.NewScheme(), schema.GroupVersion{Group: "helm.toolkit.fluxcd.io", Version: "v2"}
	scheme.AddKnownTypes(version, &HelmRelease{}, &HelmReleaseList{})
	metav1.AddToGroupVersion(scheme, version)
	user := c.As("system:serviceaccount:flux-system:helm-controller")
	direct, err := client.New(user.Config, client.Options{Scheme: scheme})
	lab.Must(t, err)
	f := &fluxController{direct: direct}
	control(t, user, scheme, func(b *builder.Builder) reconcile.Func {
		b.For(&HelmRelease{}, builder.WithPredicates(predicate.Or[client.Object](predicate.GenerationChangedPredicate{}, predicates.ReconcileRequestedPredicate{})))
		return f.reconcile
	})
	return f
}

func (f *fluxController) reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	h := &HelmRelease{}
	if err := f.direct.Get(ctx, request.NamespacedName, h); err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	for _, edge := range h.Spec.DependsOn {
		dependency := &HelmRelease{}
		if err := f.direct.Get(ctx, client.ObjectKey{Namespace: h.Namespace, Name: edge.Name}, dependency); client.IgnoreNotFound(err) != nil {
			return reconcile.Result{}, err
		}
		if dependency.Status.ObservedGeneration != dependency.Generation || !conditions.IsReady(dependency) {
			return reconcile.Result{RequeueAfter: 200 * time.Millisecond}, nil
		}
	}
	patcher := patch.NewSerialPatcher(h, f.direct)
	options := []patch.Option{patch.WithFieldOwner("helm-controller"), patch.WithOwnedConditions{Conditions: []string{fluxmeta.ReadyCondition, fluxmeta.ReconcilingCondition}}}
	token, requested := fluxmeta.ReconcileAnnotationValue(h.Annotations)
	conditions.MarkReconciling(h, fluxmeta.ProgressingReason, "rolling out")
	conditions.MarkUnknown(h, fluxmeta.ReadyCondition, fluxmeta.ProgressingReason, "rolling out")
	if err := patcher.Patch(ctx, h, options...); err != nil {
		return reconcile.Result{}, err
	}
	f.mu.Lock()
	f.rollouts = append(f.rollouts, rollout{h.Name, h.Spec.Values["version"], fluxmeta.ShouldHandleForceRequest(h)})
	f.mu.Unlock()
	if requested {
		h.Status.SetLastHandledReconcileRequest(token)
	}
	if failure := h.Spec.Values["fail"]; failure != "" {
		conditions.MarkFalse(h, fluxmeta.ReadyCondition, fluxmeta.FailedReason, "%s", failure)
		conditions.MarkReconciling(h, fluxmeta.ProgressingWithRetryReason, "will retry")
		return reconcile.Result{}, patcher.Patch(ctx, h, options...)
	}
	conditions.Delete(h, fluxmeta.ReconcilingCondition)
	conditions.MarkTrue(h, fluxmeta.ReadyCondition, fluxmeta.SucceededReason, "rolled out")
	return reconcile.Result{}, patcher.Patch(ctx, h, append(options, patch.WithStatusObservedGeneration{})...)
}

// take returns the rollouts since the last call.
func (f *fluxController) take() []rollout {
	f.mu.Lock()
	defer f.mu.Unlock()
	taken := f.rollouts
	f.rollouts = nil
	return taken
}
