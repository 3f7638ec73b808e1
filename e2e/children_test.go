package e2e_test

import (
	"context"
	"errors"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/statute-dev/statute/e2e/lab"
	"github.com/statute-dev/statute/policies"
)

const childID = "example.com/child-id"

// keepChild gives each widget one ConfigMap with the id "main", and deletes its
// other children, as a ChildSetReconciler of reconciler.io does.
func keepChild(ctx context.Context, user *lab.User, key client.ObjectKey) error {
	parent := object("Widget", key.Name, "")
	var list corev1.ConfigMapList
	if err := errors.Join(user.Get(ctx, key, parent), user.List(ctx, &list, client.InNamespace(key.Namespace))); err != nil || parent.GetDeletionTimestamp() != nil {
		return client.IgnoreNotFound(err)
	}
	found := false
	for _, child := range list.Items {
		if !metav1.IsControlledBy(&child, parent) {
			continue
		}
		if child.Labels[childID] == "main" {
			found = true
		} else if err := user.Delete(ctx, &child); err != nil {
			return err
		}
	}
	if found {
		return nil
	}
	return user.Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
		Namespace: key.Namespace, Name: key.Name, Labels: map[string]string{childID: "main"},
		OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(parent, parent.GroupVersionKind())},
	}})
}

func TestChildSets(t *testing.T) {
	c := start(t)
	c.StartGarbageCollector()
	operator, alice := c.As("operator"), c.As("alice")
	stop := control(t, operator, nil, func(b *builder.Builder) reconcile.Func {
		b.For(object("Widget", "any", "")).Owns(&corev1.ConfigMap{})
		return func(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
			return reconcile.Result{}, keepChild(ctx, operator, request.NamespacedName)
		}
	})
	await := func(name, what string, holds func(child *corev1.ConfigMap, exists bool) bool) *corev1.ConfigMap {
		child := &corev1.ConfigMap{}
		lab.Eventually(t, name+" "+what, func() error {
			*child = corev1.ConfigMap{}
			err := alice.Get(t.Context(), client.ObjectKey{Namespace: "default", Name: name}, child)
			lab.Must(t, client.IgnoreNotFound(err))
			return lab.Expect(holds(child, err == nil), "it is %+v", child.ObjectMeta)
		})
		return child
	}
	exists := func(_ *corev1.ConfigMap, exists bool) bool { return exists }
	relabel := lab.MergePatch("metadata: {labels: {%s: other}}", childID)
	alice.Add(object("Widget", "cart", ""))
	alice.Add(object("Widget", "shelf", ""))
	await("shelf", "exists", exists)

	t.Log("without Statute, a changed label costs the child its life")
	first := await("cart", "exists", exists)
	lab.Must(t, alice.Patch(t.Context(), first, relabel))
	second := await("cart", "is recreated", func(child *corev1.ConfigMap, exists bool) bool { return exists && child.UID != first.UID })

	r := c.NewRelease().Install(`config: {policies: {widgets: {mode: Enforce, match: [{groups: [example.com]}], rules: {childIdentity: {
  labels: [` + childID + `], controllerRef: true, children: [{groups: [""], resources: [configmaps]}]}}}}}`)
	lab.Must(t, denial(alice.Patch(t.Context(), second.DeepCopy(), relabel), "child-identity/changed"))
	lab.Must(t, denial(alice.Patch(t.Context(), second.DeepCopy(), lab.MergePatch("metadata: {ownerReferences: null}")), "child-identity/owner"))
	if kept := await("cart", "exists", exists); kept.UID != second.UID || kept.Labels[childID] != "main" {
		t.Errorf("the child is now %+v", kept.ObjectMeta)
	}

	t.Log("garbage collection and orphaning still work")
	stop()
	c.Run("kubectl", "delete", "widget", "cart", "--cascade=foreground", "--timeout=90s")
	await("cart", "is collected", func(_ *corev1.ConfigMap, exists bool) bool { return !exists })
	c.Run("kubectl", "delete", "widget", "shelf", "--cascade=orphan", "--timeout=90s")
	await("shelf", "is an orphan", func(child *corev1.ConfigMap, exists bool) bool { return exists && child.OwnerReferences == nil })
	lab.Eventually(t, "the log has alice's two denials alone", func() error {
		denied := r.Decisions(policies.Denied)
		return lab.Expect(len(denied) == 2, "it has %+v", denied)
	})
}
