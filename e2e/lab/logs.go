package lab

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ServeLogs makes `kubectl logs` work. One Pod object stands for all running replicas, and its node's address serves their output.
func (r *Release) ServeLogs() {
	r.T.Helper()
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		for _, p := range r.Pods() {
			_, _ = io.WriteString(w, p.wholeLines())
		}
	}))
	r.T.Cleanup(server.Close)
	address := server.Listener.Addr().(*net.TCPAddr)
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "local"}}
	node.Status.Addresses = []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: address.IP.String()}}
	node.Status.DaemonEndpoints.KubeletEndpoint.Port = int32(address.Port)
	_, err := r.Kube.CoreV1().Nodes().Create(r.T.Context(), node, metav1.CreateOptions{})
	Must(r.T, err)

	template := r.deployment(ReleaseName).Spec.Template
	pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	pod.Name, pod.Spec.NodeName, pod.Spec.PriorityClassName = ReleaseName, node.Name, ""
	_, err = r.Kube.CoreV1().Pods(Namespace).Create(r.T.Context(), pod, metav1.CreateOptions{})
	Must(r.T, err)
}
