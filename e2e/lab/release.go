package lab

import (
	"encoding/json"
	"errors"
	"net"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/policies"
)

// Where the chart is installed.
const (
	Namespace   = "statute-system"
	ReleaseName = "statute"
)

// Release is an installed chart with its running pods.
type Release struct {
	*Cluster
	// Chart and Binary can be changed before Install.
	Chart, Binary string
	// MayBeRefused is for a test in which the API server is to refuse a webhook.
	MayBeRefused bool

	port string
	mu   sync.Mutex
	// pods has those that ended too, for their logs.
	pods []*Pod
}

// NewRelease prepares the checkout's chart and binary.
func (c *Cluster) NewRelease() *Release {
	c.T.Helper()
	_, port, _ := net.SplitHostPort(FreeAddress(c.T))
	r := &Release{Cluster: c, Chart: Root(c.T, "charts", "statute"), Binary: "statute", port: port}
	c.T.Cleanup(func() {
		for _, p := range r.pods {
			// The server would go on with a coarser webhook, and so hide the problem from the test.
			for _, refusal := range []string{"the API server refuses a webhook", "Statute may register"} {
				if strings.Contains(p.Stderr(), refusal) && !r.MayBeRefused {
					c.T.Errorf("a pod logged %q", refusal)
				}
			}
			if c.T.Failed() {
				c.T.Logf("the end of a pod's log:\n%s", tail(p.Stderr(), 12))
			}
		}
	})
	return r
}

// Helm installs or upgrades the chart, and starts nothing. The values are YAML.
func (r *Release) Helm(values string) Result {
	r.T.Helper()
	return r.Try("helm", "upgrade", "--install", ReleaseName, r.Chart, "--namespace", Namespace, "--create-namespace", "--reset-values",
		"--set", r.LocalValues(), "--values", r.Write("values.yaml", values))
}

// LocalValues is the argument of --set that fits the chart to this machine.
func (r *Release) LocalValues() string { return "service.port=" + r.port + ",shutdownDelaySeconds=2" }

// Port is the Service's port.
func (r *Release) Port() string { return r.port }

// Upgrade applies new values, and leaves the pods as they are.
func (r *Release) Upgrade(values string) {
	r.T.Helper()
	if result := r.Helm(values); result.Status != 0 {
		r.T.Fatalf("helm: %s", result.Text())
	}
}

// Install returns once the API server reaches the webhook in both phases.
func (r *Release) Install(values string) *Release {
	r.T.Helper()
	r.Upgrade(values)
	r.StartPods()
	r.AwaitReachable()
	return r
}

// StartPods runs the Deployment's replicas behind the Service.
func (r *Release) StartPods() {
	r.T.Helper()
	r.forward()
	for range *r.deployment(ReleaseName).Spec.Replicas {
		r.AddPod()
	}
}

// AwaitReachable goes by the first pod's self-check.
func (r *Release) AwaitReachable() {
	r.T.Helper()
	Eventually(r.T, "the API server reaches the webhook", func() error {
		return errors.Join(r.Pods()[0].HasMetric(`statute_webhook_reachable{phase="mutating"} 1`),
			r.Pods()[0].HasMetric(`statute_webhook_reachable{phase="validating"} 1`))
	})
}

// AddPod starts one more replica of the Deployment as it now is, and waits until it is ready.
func (r *Release) AddPod() *Pod {
	r.T.Helper()
	p := r.RunDeployment(ReleaseName)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pods = append(r.pods, p)
	return p
}

// Pods lists the running replicas.
func (r *Release) Pods() []*Pod {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.pods), (*Pod).Ended)
}

// IsOutdated reports whether the Deployment exists, and some pod is not of its template.
func (r *Release) IsOutdated() bool {
	d, err := r.Kube.AppsV1().Deployments(Namespace).Get(r.T.Context(), ReleaseName, metav1.GetOptions{})
	return err == nil && slices.ContainsFunc(r.Pods(), func(p *Pod) bool { return !equality.Semantic.DeepEqual(p.template, d.Spec.Template) })
}

// Roll replaces the pods one at a time, as the Deployment's strategy says.
func (r *Release) Roll() {
	r.T.Helper()
	for _, old := range r.Pods() {
		r.AddPod()
		old.Terminate()
	}
}

// KillPods ends all replicas without warning.
func (r *Release) KillPods() {
	for _, p := range r.Pods() {
		p.Kill()
	}
}

// Uninstall also ends the pods, as the Deployment's deletion would.
func (r *Release) Uninstall() {
	r.T.Helper()
	r.Run("helm", "uninstall", ReleaseName, "--namespace", Namespace)
	r.KillPods()
}

// Log returns the decision logs of all pods that ever ran.
func (r *Release) Log() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	var all strings.Builder
	for _, p := range r.pods {
		all.WriteString(p.wholeLines())
	}
	return all.String()
}

// AwaitLog waits for a text in the decision log, which a response can overtake.
func (r *Release) AwaitLog(text string) {
	r.T.Helper()
	Eventually(r.T, "the decision log has "+text, func() error { return Expect(strings.Contains(r.Log(), text), "it ends with\n%s", tail(r.Log(), 5)) })
}

// Decision is a line of the log.
type Decision struct {
	Msg, User, Group, Resource, Name string
	Decision                         policies.Verdict
	Findings                         []check.Finding
}

// Decisions returns the admission lines with a verdict.
func (r *Release) Decisions(verdict policies.Verdict) []Decision {
	r.T.Helper()
	var all []Decision
	for line := range strings.Lines(r.Log()) {
		var d Decision
		Must(r.T, json.Unmarshal([]byte(line), &d))
		if d.Msg == "admission" && d.Decision == verdict {
			all = append(all, d)
		}
	}
	return all
}
