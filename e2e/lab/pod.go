package lab

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Pod is a process with the arguments, volumes and account of a pod template.
type Pod struct {
	*Process
	// Ports has the loopback address that stands for each named port.
	Ports map[string]string

	t        T
	template corev1.PodTemplateSpec
	ready    atomic.Bool
}

func (r *Release) deployment(name string) *appsv1.Deployment {
	r.T.Helper()
	d, err := r.Kube.AppsV1().Deployments(Namespace).Get(r.T.Context(), name, metav1.GetOptions{})
	Must(r.T, err)
	return d
}

// RunDeployment starts one pod and waits until it is ready.
func (r *Release) RunDeployment(name string) *Pod {
	r.T.Helper()
	template := r.deployment(name).Spec.Template
	container := template.Spec.Containers[0]
	p := &Pod{t: r.T, template: template, Ports: map[string]string{}}
	var renames []string
	for _, port := range container.Ports {
		p.Ports[port.Name] = FreeAddress(r.T)
		renames = append(renames, fmt.Sprintf("=:%d", port.ContainerPort), "="+p.Ports[port.Name])
	}
	var volumes []*volume
	for _, mount := range container.VolumeMounts {
		source := template.Spec.Volumes[slices.IndexFunc(template.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name })]
		v := &volume{cluster: r.Cluster, source: source, dir: r.T.TempDir()}
		Eventually(r.T, "the volume "+mount.Name+" can be mounted", func() error { return v.sync(r.T.Context()) })
		volumes, renames = append(volumes, v), append(renames, "="+mount.MountPath, "="+v.dir)
	}
	var args []string
	for _, arg := range container.Args {
		args = append(args, strings.NewReplacer(renames...).Replace(arg))
	}
	sandbox := r.Sandbox
	sandbox.Env = environment(container)
	p.Process = sandbox.Start("", r.Binary, append(args, "--kubeconfig="+r.KubeconfigOf(Namespace, template.Spec.ServiceAccountName))...)
	probe := container.ReadinessProbe.HTTPGet
	Go(r.T, func(ctx context.Context) {
		for ; ctx.Err() == nil && !p.Ended(); time.Sleep(250 * time.Millisecond) {
			_, err := p.get(ctx, probe.Port.String(), probe.Path)
			p.ready.Store(err == nil)
			for _, v := range volumes {
				_ = v.sync(ctx)
			}
		}
		p.ready.Store(false)
	})
	Eventually(r.T, "the pod is ready", func() error {
		if p.Ended() {
			r.T.Fatalf("the pod exited:\n%s", p.Stderr())
		}
		return Expect(p.ready.Load(), "its log is\n%s", p.Stderr())
	})
	return p
}

// environment resolves the one kind of reference that the chart uses.
func environment(container corev1.Container) []string {
	var variables []string
	for _, variable := range container.Env {
		if from := variable.ValueFrom; from != nil && from.ResourceFieldRef != nil && from.ResourceFieldRef.Resource == "limits.memory" {
			variable.Value = fmt.Sprint(container.Resources.Limits.Memory().Value())
		}
		variables = append(variables, variable.Name+"="+variable.Value)
	}
	return variables
}

// Terminate deletes the pod gracefully. It must exit with status 0.
func (p *Pod) Terminate() {
	p.t.Helper()
	p.Signal(syscall.SIGTERM)
	if result := p.Wait(); result.Status != 0 {
		p.t.Errorf("after SIGTERM, the pod exited with %d:\n%s", result.Status, tail(result.Stderr, 20))
	}
}

func (p *Pod) get(ctx context.Context, port, path string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+p.Ports[port]+path, nil)
	if err != nil {
		return "", err
	}
	response, err := (&http.Client{Timeout: 4 * time.Second}).Do(request)
	if err != nil {
		return "", err
	}
	body, err := io.ReadAll(response.Body)
	return string(body), errors.Join(err, response.Body.Close(), Expect(response.StatusCode == http.StatusOK, "%s: %s", path, response.Status))
}

// Metrics returns one scrape, or nothing.
func (p *Pod) Metrics() string {
	text, _ := p.get(p.t.Context(), "metrics", "/metrics")
	return text
}

// HasMetric looks for a whole line.
func (p *Pod) HasMetric(line string) error {
	return Expect(strings.Contains(p.Metrics(), "\n"+line+"\n"), "the pod does not export %s", line)
}

func (p *Pod) wholeLines() string {
	text := p.Stdout()
	return text[:strings.LastIndexByte(text, '\n')+1]
}
