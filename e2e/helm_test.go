package e2e_test

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	ack "github.com/aws-controllers-k8s/runtime/apis/core/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/statute-dev/statute/e2e/lab"
)

// story takes one operator's chart through five releases. Its template reads the values work, trifle and fails.
type story struct {
	template string
	// pause stops the controller, and resume starts it again.
	pause, resume func()
	// done returns the value of work that the controller has finished.
	done func() string
	// complaint is the controller's message when it fails.
	complaint string
}

func (s story) play(t *testing.T, c *lab.Cluster, name string) {
	c.Write(name+"/Chart.yaml", "apiVersion: v2\nversion: 1.0.0\nname: "+name)
	c.Write(name+"/templates/all.yaml", s.template)
	// release has the controller start only once Helm is seen to wait for it.
	release := func(values, timeout string) lab.Result {
		t.Helper()
		s.pause()
		helm := c.Start("", "helm", "upgrade", "--install", name, "./"+name, "--set", values, "--wait", "--timeout", timeout, "--debug")
		lab.Eventually(t, "Helm waits", func() error {
			if helm.Ended() {
				objects := c.Pipe(c.Run("helm", "get", "manifest", name), "kubectl", "get", "-o", "yaml", "-f", "-")
				t.Fatalf("with %s, Helm did not wait:\n%s%s", values, helm.Stderr(), objects)
			}
			return lab.Expect(strings.Contains(helm.Stderr(), "actualStatus=InProgress"), "%s", helm.Stderr())
		})
		s.resume()
		return helm.Wait()
	}
	succeeds := func(step, work, trifle string) {
		t.Helper()
		t.Log(step)
		exits(t, release("work="+work+",trifle="+trifle, "2m"), 0)
		lab.Must(t, lab.Expect(s.done() == work, "Helm returned while the controller had done %q, and not %q", s.done(), work))
	}

	succeeds("a create", "one", "a")
	succeeds("an update", "two", "a")
	succeeds("an update that changes no status", "two", "b")
	t.Log("an update that fails")
	failed := release("work=two,trifle=b,fails=true", "8s")
	_, verdict, _ := strings.Cut(failed.Text(), "UPGRADE FAILED")
	exits(t, failed, 1)
	contains(t, verdict, s.complaint)
	succeeds("a recovery", "three", "b")
}

// ownStory is that of a kind whose spec has the three values, and whose controller makes one pass for each generation.
func ownStory(t *testing.T, user *lab.User, o *unstructured.Unstructured, pass func(ctx context.Context, read *unstructured.Unstructured, fails bool) error) story {
	stop := func() {}
	var done atomic.Pointer[string]
	done.Store(new(""))
	reconciler := func(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
		read := o.DeepCopy()
		if err := user.Get(ctx, request.NamespacedName, read); err != nil {
			return reconcile.Result{}, err
		}
		work, _, _ := unstructured.NestedString(read.Object, "spec", "work")
		fails, _, _ := unstructured.NestedBool(read.Object, "spec", "fails")
		done.Store(&work)
		return reconcile.Result{}, pass(ctx, read, fails)
	}
	return story{
		template: fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {name: %s}\nspec: {{ toJson .Values }}", o.GetAPIVersion(), o.GetKind(), o.GetName()),
		pause:    func() { stop() },
		resume: func() {
			stop = control(t, user, nil, func(b *builder.Builder) reconcile.Func {
				b.For(o.DeepCopy(), builder.WithPredicates(predicate.GenerationChangedPredicate{}))
				return reconciler
			})
		},
		done:      func() string { return *done.Load() },
		complaint: complaint,
	}
}

const complaint = "the key has been revoked"

func TestHelmIsRightAboutWorkAndFailure(t *testing.T) {
	t.Parallel()
	c := lab.Start(t)
	c.StartRoleAggregation()
	certManager := c.StartCertManager()
	c.Apply(lab.CRD("s3.services.k8s.aws", "Bucket", lab.Slotless), lab.CRD("example.com", "Safe", lab.Slotted))
	c.NewRelease().Install("replicaCount: 1\nconfig: {policies: {ack: {preset: ack, rules: {retrofit: {assumeAfter: 1s}}}}}")

	t.Run("cert-manager", func(t *testing.T) {
		c := c.For(t)
		c.Run("statute", "retrofit", certificates, "issuers.cert-manager.io")
		story{
			template: `apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: web}
spec: {{ .Values.fails | empty | ternary "{selfSigned: {}}" "{ca: {secretName: lost}}" }}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: web}
spec:
  secretName: web-tls
  dnsNames: [{{ .Values.work }}]
  secretTemplate: {labels: {trifle: {{ .Values.trifle }}}}
  privateKey: {algorithm: ECDSA}
  issuerRef: {name: web}`,
			pause:     func() { certManager.Pause() },
			resume:    certManager.Resume,
			done:      func() string { return issuedFor(c, "default", "web") },
			complaint: `secrets "lost" not found`,
		}.play(t, c, "certificate")
	})

	t.Run("ACK, which gives no generation and skips a write that changes nothing", func(t *testing.T) {
		c := c.For(t)
		c.Run("statute", "retrofit", "--assume", "buckets.s3.services.k8s.aws")
		user := c.As("ack")
		bucket := lab.Object("{apiVersion: s3.services.k8s.aws/v1, kind: Bucket, metadata: {name: logs}}")
		ownStory(t, user, bucket, func(ctx context.Context, read *unstructured.Unstructured, fails bool) error {
			conditions := ackConditions(0, corev1.ConditionTrue, ack.ConditionTypeResourceSynced)
			if fails {
				conditions = append(ackConditions(0, corev1.ConditionFalse, ack.ConditionTypeResourceSynced), ackConditions(0, corev1.ConditionTrue, ack.ConditionTypeTerminal)...)
				conditions[1].(map[string]any)["message"] = complaint
			}
			work, _, _ := unstructured.NestedString(read.Object, "spec", "work")
			written := read.DeepCopy()
			lab.Must(t, unstructured.SetNestedSlice(written.Object, conditions, "status", "conditions"))
			lab.Must(t, unstructured.SetNestedField(written.Object, work, "status", "note"))
			if reflect.DeepEqual(written, read) {
				return nil
			}
			return user.Status().Patch(ctx, written, client.MergeFrom(read))
		}).play(t, c, "bucket")
	})

	t.Run("Synced alone, and no retry after a conflict", func(t *testing.T) {
		c := c.For(t)
		c.Run("statute", "retrofit", "--translate", "safes.example.com")
		user := c.As("locksmith")
		safe := lab.Object("{apiVersion: example.com/v1, kind: Safe, metadata: {name: keys}}")
		ownStory(t, user, safe, func(ctx context.Context, read *unstructured.Unstructured, fails bool) error {
			synced := map[string]any{"type": "Synced", "status": "True"}
			if fails {
				synced = map[string]any{"type": "Synced", "status": "False", "message": complaint}
			}
			read.Object["status"] = map[string]any{"observedGeneration": read.GetGeneration(), "conditions": []any{synced}}
			if err := user.Status().Update(ctx, read); apierrors.IsConflict(err) {
				t.Errorf("the controller has lost its only write: %v", err)
			}
			return nil
		}).play(t, c, "safe")
	})
}
