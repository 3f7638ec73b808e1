package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/e2e/lab"
)

func memory(t lab.T, _ method) {
	fmt.Println()
	lab.Scope(t, largeObjects)
	lab.Scope(t, manyObjects)
	lab.Scope(t, watchedObjects)
	lab.Scope(t, awaitedObjects)
}

// largeObjects has the server list them for depends-on and for the retrofit's repair, and then review many at once.
func largeObjects(t lab.T) {
	const objects = 100
	c := lab.Start(t)
	c.Apply(lab.CRD("example.com", "Widget", lab.ConditionsOnly))
	var paths []string
	for i := range objects {
		paths = append(paths, target(c, "Widget", fmt.Sprint("w", i), 476_000))
	}
	r := install(c, `rbac: {readGroups: [example.com], repairGroups: [example.com]}
config: {policies: {all: {mode: Enforce, match: [{groups: [example.com]}], rules: {dependsOn: {}}}}}`)
	pod := r.Pods()[0]
	c.Run("statute", "retrofit", "--force", "widgets.example.com")
	lab.Eventually(t, "the server has listed the objects", func() error {
		return errors.Join(pod.HasMetric(`statute_retrofit_unstamped_objects{resource="widgets.example.com"} 0`),
			lab.Expect(!strings.Contains(pod.Metrics(), `rule="depends-on"`), "depends-on is inactive"))
	})
	printMemory("of serve with 100 stored objects of 476 KB", pod.Process)

	var group errgroup.Group
	group.SetLimit(20)
	for _, path := range paths {
		group.Go(func() error {
			return c.Kube.RESTClient().Patch(types.MergePatchType).AbsPath(path, "status").Body([]byte(warned(1))).Do(t.Context()).Error()
		})
	}
	lab.Must(t, group.Wait())
	printMemory("of serve after reviewing them, 20 at a time", pod.Process)
	printMemory("of a scan of them", scan(c))
}

// manyObjects gives each an owner, an identity, an edge and a finding, which is all that scan keeps or prints.
func manyObjects(t lab.T) {
	const objects = 20_000
	c := lab.Start(t)
	c.Apply(slotted("Widget"))
	var group errgroup.Group
	group.SetLimit(8)
	for i := range objects {
		group.Go(func() error {
			return c.Admin.Create(t.Context(), lab.Object(`{apiVersion: example.com/v1, kind: Widget, metadata: {namespace: default, name: w%d,
  labels: {statute.dev/child-id: c%[1]d}, annotations: {reconcile.fluxcd.io/requestedAt: a}, ownerReferences: [{apiVersion: v1, kind: Owner, name: o, uid: u}]},
  spec: {dependsOn: [{name: w%d}], padding: %s}}`, i, i+1, strings.Repeat("x", 2000)))
		})
	}
	lab.Must(t, group.Wait())
	p := scan(c)
	lab.Must(t, lab.Expect(strings.Count(p.Stdout(), "reconcile-request/unhandled") == objects, "the scan missed objects"))
	printMemory("of a scan of 20,000 objects of 2 KB", p)
}

// watchedObjects compares a server that repairs nothing with one that watches many objects, and repairs each.
func watchedObjects(t lab.T) {
	const objects = 20_000
	c := lab.Start(t)
	c.Apply(lab.CRD("example.com", "Widget", lab.ConditionsOnly))
	var group errgroup.Group
	group.SetLimit(8)
	for i := range objects {
		group.Go(func() error {
			o := lab.Object("{apiVersion: example.com/v1, kind: Widget, metadata: {namespace: default, name: w%d}, spec: {padding: %s}}", i, strings.Repeat("x", 2000))
			return errors.Join(c.Admin.Create(t.Context(), o), c.Admin.Report(o, "{conditions: %s}", conditions(1)))
		})
	}
	lab.Must(t, group.Wait())
	r := install(c, "rbac: {repairGroups: [example.com]}")
	pod := r.Pods()[0]
	printMemory("of serve with nothing to repair", pod.Process)

	c.Run("kubectl", "label", "crd", "widgets.example.com", "statute.dev/retrofit=true")
	start := time.Now()
	for total(r, "statute_retrofit_repairs_total") < objects {
		lab.Must(t, lab.Expect(time.Since(start) < 15*time.Minute && t.Context().Err() == nil, "the repair has not ended"))
		time.Sleep(time.Second)
	}
	printMemory(fmt.Sprintf("of serve watching 20,000 objects of 2 KB, after repairing each in %.0f s", time.Since(start).Seconds()), pod.Process)
}

// awaitedObjects has wait follow objects that are at work, until all but one are ready.
func awaitedObjects(t lab.T) {
	const objects = 5000
	c := lab.Start(t)
	c.Apply(slotted("Widget"))
	widget := func(i int) *unstructured.Unstructured {
		return lab.Object("{apiVersion: example.com/v1, kind: Widget, metadata: {namespace: default, name: w%d, labels: {a: b}}, spec: {padding: %s}}", i, strings.Repeat("x", 2000))
	}
	forEach := func(count int, do func(*unstructured.Unstructured) error) {
		var group errgroup.Group
		group.SetLimit(8)
		for i := range count {
			group.Go(func() error { return do(widget(i)) })
		}
		lab.Must(t, group.Wait())
	}
	forEach(objects, func(o *unstructured.Unstructured) error { return c.Admin.Create(t.Context(), o) })
	p := c.Start("", "statute", "wait", "widgets.example.com", "--selector=a=b")
	forEach(objects-1, func(o *unstructured.Unstructured) error { return c.Admin.Report(o, "{conditions: %s}", conditions(1)) })
	lab.Eventually(t, "wait has seen them", func() error {
		return lab.Expect(strings.Count(p.Stdout(), ": ready") == objects-1, "%s", p.Stderr())
	})
	printMemory("of wait on 5,000 objects of 2 KB", p)
}

// scan returns after one pass. With --interval the process stays, so that its peak can be read.
func scan(c *lab.Cluster) *lab.Process {
	p := c.Start("", "statute", "scan", "--threshold=0s", "--interval=1h", "--metrics-bind-address=0")
	lab.Eventually(c.T, "the scan is complete", func() error { return lab.Expect(strings.Contains(p.Stdout(), "Objects evaluated"), "%s", p.Stderr()) })
	return p
}

// statusField reads a size from Linux's status of a process.
func statusField(p *lab.Process, field string) string {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.PID()))
	for line := range strings.Lines(string(status)) {
		if words := strings.Fields(line); len(words) == 3 && words[0] == field+":" {
			kibibytes, _ := strconv.ParseFloat(words[1], 64)
			return fmt.Sprintf("%.1f MiB", kibibytes/1024)
		}
	}
	return "not measured on this system"
}

func printMemory(when string, p *lab.Process) {
	fmt.Printf("Resident memory %s: %s, of which %s is the binary's pages; peak %s\n", when, statusField(p, "VmRSS"), statusField(p, "RssFile"), statusField(p, "VmHWM"))
}
