package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/statute-dev/statute/e2e/lab"
)

// largeCluster is an API server with many CRDs, and the writes that are measured on it.
type largeCluster struct {
	*lab.Cluster
	current, behind, plain, configMap *arm
}

func startLarge(t lab.T) largeCluster {
	c := lab.Start(t)
	installMany(c, 0, manyCRDs)
	c.Apply(slotted("Plain"), enrolled(slotted("Governed")), "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c, labels: {app: a}}")
	return largeCluster{
		Cluster:   c,
		current:   statusWrite(c, target(c, "Governed", "o", 2000), conforming),
		behind:    statusWrite(c, target(c, "Governed", "behind", 2000), lagging),
		plain:     statusWrite(c, target(c, "Plain", "o", 2000), conforming),
		configMap: &arm{cluster: c, path: "/api/v1/namespaces/default/configmaps/c", body: relabelled},
	}
}

// scale compares with a second API server that has the same CRDs and no
// Statute, because every write pays for every webhook.
func scale(t lab.T, m method) {
	with, without := startLarge(t), startLarge(t)
	twinWith, twinWithout := *with.plain, *without.plain
	m.interleave(&twinWith, &twinWithout)

	r := install(with.Cluster, "config: "+platformConfig())
	pod := r.Pods()[0]
	awaitRefusal(with.Cluster, "Governed", "o")
	conformingCalls := calls(r, func() {
		m.interleave(with.current, without.current, with.behind, without.behind, with.plain, without.plain, with.configMap, without.configMap)
	})

	header("1,000 CRDs under 50 policies, 2 KB object")
	row("status, before the install", "none", &twinWith, "the second API server", &twinWithout)
	row("conforming status", "Statute", with.current, "the second API server", without.current)
	row("conforming status that lags", "Statute", with.behind, "the second API server", without.behind)
	row("status, not enrolled", "Statute", with.plain, "the second API server", without.plain)
	row("ConfigMap without an identity label", "Statute", with.configMap, "the second API server", without.configMap)
	fmt.Printf("\nWebhook calls for %d conforming writes: %d\n", with.current.sent+with.behind.sent+with.plain.sent+with.configMap.sent, conformingCalls)
	printRegistration(r)
	printEnrolment(with.Cluster, m.runs)
	// The replica compiles the match conditions once more for its own comparison.
	time.Sleep(10 * time.Second)
	printMemory("at rest after all of this", pod.Process)
	m.profile("large-conforming", with.current)
}

func printRegistration(r *lab.Release) {
	for line := range strings.Lines(r.Pods()[0].Metrics()) {
		if strings.HasPrefix(line, "statute_registered_entries") || strings.HasPrefix(line, "statute_registration_coarse_resources") {
			fmt.Print(line)
		}
	}
	for _, kind := range []string{"mutatingwebhookconfigurations", "validatingwebhookconfigurations"} {
		stored, err := r.Kube.RESTClient().Get().AbsPath("/apis/admissionregistration.k8s.io/v1", kind, lab.ReleaseName).DoRaw(r.T.Context())
		lab.Must(r.T, err)
		fmt.Printf("Size of %s/%s: %d KB\n", kind, lab.ReleaseName, len(stored)/1000)
	}
}

func printEnrolment(c *lab.Cluster, runs int) {
	var delays []float64
	for i := range runs {
		kind := fmt.Sprintf("Late%dx", i)
		c.Apply(slotted(kind))
		target(c, kind, "o", 0)
		start := time.Now()
		lab.Must(c.T, c.Admin.Merge(lab.Object("%s", slotted(kind)), "metadata: {labels: {statute.dev/mode: enforce}}"))
		awaitRefusal(c, kind, "o")
		delays = append(delays, time.Since(start).Seconds())
	}
	fmt.Printf("From labelling a CRD to enforcement: median %.2f s, longest %.2f s\n", quantile(delays, 0.5), quantile(delays, 1))
}
