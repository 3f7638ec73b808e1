package e2e_test

import (
	"errors"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/statute-dev/statute/e2e/lab"
)

// scene plays the controller by hand, so that each race happens on purpose.
type scene struct {
	*lab.Cluster
	t *testing.T
}

func (s scene) add(name, spec string) *unstructured.Unstructured {
	return s.Admin.Add(object("Widget", name, spec))
}

func (s scene) request(args ...string) *lab.Process {
	return s.Start("", "statute", append([]string{"reconcile", "--timeout=60s"}, args...)...)
}

// token waits for a request other than the known one.
func (s scene) token(o *unstructured.Unstructured, known string) (token string) {
	lab.Eventually(s.t, o.GetName()+" is requested", func() error {
		token = s.Admin.Reload(o).GetAnnotations()[requestKey]
		return lab.Expect(token != known, "it is not")
	})
	return token
}

func (s scene) annotate(o *unstructured.Unstructured, token string) {
	lab.Must(s.t, s.Admin.Merge(o, "metadata: {annotations: {%s: %q}}", requestKey, token))
}

// finish ends a reconcile. The message tells which of several the command took for its own.
func (s scene) finish(o *unstructured.Unstructured, token, ready, message string) {
	lab.Must(s.t, s.Admin.Report(o, "{observedGeneration: %d, lastHandledReconcileAt: %q, conditions: [{type: Ready, status: %q, message: %q}]}",
		s.Admin.Reload(o).GetGeneration(), token, ready, message))
}

func TestReconcile(t *testing.T) {
	t.Parallel()
	c := lab.Start(t)
	c.Apply(lab.CRD("example.com", "Widget", lab.Slotted), lab.CRD("example.com", "Mute", lab.Slotless), lab.CRD("s3.services.k8s.aws", "Bucket", lab.Slotless))
	for name, play := range map[string]func(*testing.T, scene){
		"a reconcile that was under way does not count": func(t *testing.T, s scene) {
			o := s.add("under-way", "")
			s.annotate(o, "earlier")
			p := s.request("widget/under-way")
			token := s.token(o, "earlier")
			s.finish(o, "earlier", "True", "the earlier one")
			s.finish(o, token, "True", "ours")
			exits(t, p.Wait(), 0, "requested", "handled", "ready: ours")
		},
		"a second requester's token counts, whatever time it spells": func(t *testing.T, s scene) {
			o := s.add("second", "")
			p := s.request("widget/second")
			s.token(o, "")
			s.annotate(o, "1999-01-01T00:00:00Z")
			s.finish(o, "1999-01-01T00:00:00Z", "True", "theirs")
			exits(t, p.Wait(), 0, "ready: theirs")
		},
		"a request is made again if an old token is put back": func(t *testing.T, s scene) {
			o := s.add("reverted", "")
			s.annotate(o, "from-git")
			s.finish(o, "from-git", "True", "old")
			p := s.request("widget/reverted")
			s.token(o, "from-git")
			s.annotate(o, "from-git")
			s.finish(o, s.token(o, "from-git"), "True", "new")
			exits(t, p.Wait(), 0, "ready: new")
		},
		"a force that a second requester undid is made again": func(t *testing.T, s scene) {
			o := s.add("forced", "")
			p := s.request("widget/forced", "--force", "--reset")
			s.token(o, "")
			s.annotate(o, "plain")
			s.finish(o, "plain", "True", "not forced")
			token := s.token(o, "plain")
			s.finish(o, token, "True", "by force")
			exits(t, p.Wait(), 0, "ready: by force")
			if a := o.GetAnnotations(); a["reconcile.fluxcd.io/forceAt"] != token || a["reconcile.fluxcd.io/resetAt"] != token {
				t.Errorf("the annotations are %v", a)
			}
		},
		"a Ready of an old generation is waited out": func(t *testing.T, s scene) {
			o := s.add("stale", "")
			lab.Must(t, s.Admin.Merge(o, "spec: {size: 2}"))
			p := s.request("widget/stale")
			token := s.token(o, "")
			lab.Must(t, s.Admin.Report(o, "{lastHandledReconcileAt: %q, conditions: [{type: Ready, status: 'True', observedGeneration: 1}]}", token))
			s.finish(o, token, "True", "current")
			exits(t, p.Wait(), 0, "waiting", "ready: current")
		},
		"a failure gives the controller's message, as text": func(t *testing.T, s scene) {
			o := s.add("failing", "")
			p := s.request("widget/failing")
			s.finish(o, s.token(o, ""), "False", "no such \x1b[2Jbucket")
			exits(t, p.Wait(), 1, `no such \u001b[2Jbucket`)
		},
		"a deletion ends the wait": func(t *testing.T, s scene) {
			o := s.add("doomed", "")
			p := s.request("widget/doomed")
			s.token(o, "")
			lab.Must(t, s.Admin.Delete(t.Context(), o))
			exits(t, p.Wait(), 1, "deleted")
		},
		"dependencies go first and side by side, and a failed one holds its dependents back": func(t *testing.T, s scene) {
			db, cache, app := s.add("db", ""), s.add("cache", ""), s.add("app", "dependsOn: [{name: db}, {name: cache}]")
			p := s.request("widget/app", "--with-dependencies")
			first, second := s.token(db, ""), s.token(cache, "")
			s.finish(db, first, "True", "")
			s.finish(cache, second, "False", "full")
			exits(t, p.Wait(), 1, "full", "its dependency cache is not ready")
			lab.Must(t, lab.Expect(s.Admin.Reload(app).GetAnnotations() == nil, "app was requested"))
		},
		"what cannot work is said at once": func(t *testing.T, s scene) {
			s.add("idle", "")
			s.add("suspended", "suspend: true")
			s.add("loop", "dependsOn: [{name: loop}]")
			s.Admin.Add(object("Mute", "m", ""))
			s.Admin.Add(lab.Object("{apiVersion: s3.services.k8s.aws/v1, kind: Bucket, metadata: {namespace: default, name: b}}"))
			exits(t, s.request("widget/suspended").Wait(), 1, "spec.suspend")
			exits(t, s.request("widget/loop", "--with-dependencies").Wait(), 1, "default/loop -> default/loop")
			exits(t, s.request("mute/m").Wait(), 2, "no acknowledgement field", "--no-wait")
			exits(t, s.request("mute/m", "--no-wait").Wait(), 0, "requested")
			exits(t, s.request("bucket/b").Wait(), 2, "no annotation")
			exits(t, s.request("namespace/default").Wait(), 2, "not a custom resource")
			exits(t, s.request("widget/absent").Wait(), 2, "not found")
			exits(t, s.request("widget/idle", "--timeout=2s").Wait(), 1, "timed out", "check that the controller is running")
		},
		"a selector picks the objects": func(t *testing.T, s scene) {
			picked, other := s.add("picked", ""), s.add("other", "")
			lab.Must(t, s.Admin.Merge(picked, "metadata: {labels: {team: a}}"))
			result := s.request("widgets", "-l", "team=a", "--no-wait", "-o", "json").Wait()
			exits(t, result, 0, `"name":"picked","state":"requested"`)
			lab.Must(t, errors.Join(lab.Expect(strings.Count(result.Stdout, "\n") == 1, "%s", result.Stdout), lab.Expect(s.Admin.Reload(other).GetAnnotations() == nil, "other was requested")))
		},
	} {
		t.Run(name, func(t *testing.T) { play(t, scene{c.For(t), t}) })
	}
}
