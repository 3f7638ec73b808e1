package main

import (
	"fmt"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/statute-dev/statute/e2e/lab"
)

// installMany adds 1,000 CRDs in 50 groups, and enrols half. They have four shapes of status, and 40 described fields in spec.
func installMany(c *lab.Cluster) {
	var fields []string
	for i := range 40 {
		fields = append(fields, fmt.Sprintf("field%d: {type: string, description: %s}", i, strings.Repeat("words ", 30)))
	}
	shapes := []string{
		lab.Slotted, lab.Slotless,
		strings.Replace(lab.Slotted, "observedGeneration: {type: integer}, phase", "phase", 1),
		strings.Replace(lab.Slotless, "phase:", "observedGeneration: {type: integer}, phase:", 1),
	}
	var group errgroup.Group
	group.SetLimit(4)
	for i := range 1000 {
		crd := lab.CRD(fmt.Sprintf("g%d.example.org", i/20), fmt.Sprintf("Kind%dx", i), shapes[i/2%len(shapes)])
		if crd = strings.Replace(crd, "x-kubernetes-preserve-unknown-fields: true", "properties: {"+strings.Join(fields, ", ")+"}", 1); i%2 == 0 {
			crd = enrolled(crd)
		}
		group.Go(func() error { return c.Admin.Create(c.T.Context(), lab.Object("%s", crd)) })
	}
	lab.Must(c.T, group.Wait())
}

// scale compares with a second API server that has the same CRDs and no
// Statute, because every write pays for every entry.
func scale(t lab.T, m method) {
	with, without := lab.Start(t), lab.Start(t)
	crd := func(kind string) string { return lab.CRD("example.com", kind, lab.Slotted) }
	type arms struct{ governed, plain, configMap *arm }
	prepare := func(c *lab.Cluster) arms {
		installMany(c)
		c.Apply(crd("Plain"), crd("Builtin"), enrolled(crd("Governed")), "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c, labels: {app: a}}")
		return arms{
			statusWrite(c, target(c, "Governed", "o", 2000), conforming), statusWrite(c, target(c, "Plain", "o", 2000), conforming),
			&arm{cluster: c, path: "/api/v1/namespaces/default/configmaps/c", body: func(i int) string { return fmt.Sprintf(`{"data":{"k":"%d"}}`, i) }},
		}
	}
	a, b := prepare(with), prepare(without)
	twinA, twinB := *a.plain, *b.plain
	m.interleave(&twinA, &twinB)

	r := install(with)
	pod := r.Pods()[0].Process
	awaitRefusal(with, "Governed", "o")
	before := calls(r)
	m.interleave(a.governed, b.governed, a.plain, b.plain, a.configMap, b.configMap)
	conformingCalls := calls(r) - before

	// The policy comes last, since it too adds to each write on its API server.
	without.Apply(policy("builtins"))
	builtin := statusWrite(without, target(without, "Builtin", "o", 2000), conforming)
	awaitRefusal(without, "Builtin", "o")
	statute := statusWrite(with, a.governed.path[:strings.LastIndex(a.governed.path, "/")], conforming)
	m.interleave(statute, builtin)

	header("1,000 CRDs installed and 500 enrolled, 2 KB object")
	row("status, before the install", "none", &twinA, "the second API server", &twinB)
	row("conforming status", "Statute", a.governed, "the second API server", b.governed)
	row("conforming status", "Statute", statute, "a ValidatingAdmissionPolicy there", builtin)
	row("status, not enrolled", "Statute", a.plain, "the second API server", b.plain)
	row("ConfigMap without an identity label", "Statute", a.configMap, "the second API server", b.configMap)
	fmt.Printf("\nWebhook calls for %d conforming writes: %d\n", a.governed.sent+a.plain.sent+a.configMap.sent, conformingCalls)

	var delays []float64
	for i := range m.runs {
		kind := fmt.Sprintf("Late%dx", i)
		with.Apply(crd(kind))
		target(with, kind, "o", 0)
		start := time.Now()
		lab.Must(t, with.Admin.Merge(lab.Object("%s", crd(kind)), "metadata: {labels: {statute.dev/mode: enforce}}"))
		awaitRefusal(with, kind, "o")
		delays = append(delays, time.Since(start).Seconds())
	}
	fmt.Printf("From labelling a CRD to enforcement: median %.2f s, longest %.2f s\n", quantile(delays, 0.5), quantile(delays, 1))
	printMemory("after all of this", pod)
	m.profile("conforming500", a.governed)
	m.profile("unenrolled500", a.plain)
}
