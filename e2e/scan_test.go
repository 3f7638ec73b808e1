package e2e_test

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/statute-dev/statute/e2e/lab"
)

const scanned = `config:
  exceptions: {old: {reason: r, names: [gone], until: 2099-01-01}}
  policies:
    widgets:
      mode: Enforce
      match: [{groups: [example.com]}]
      rules:
        dependsOn: {}
        childIdentity: {labels: [id, misspelled], children: [{groups: [""], resources: [configmaps]}]}
`

func storeFaults(t *testing.T, c *lab.Cluster) {
	c.Apply(lab.CRD("example.com", "Mute", lab.Slotless), lab.CRD("hidden.org", "Secretive", lab.Slotted))
	const ready = "conditions: [{type: Ready, status: 'True'}]"
	for name, stored := range map[string]struct{ change, status string }{
		"healthy":   {"{}", "{observedGeneration: 1, " + ready + "}"},
		"missing":   {"{}", "{" + ready + "}"},
		"ahead":     {"{}", "{observedGeneration: 9}"},
		"stale":     {"{}", "{observedGeneration: 1, " + ready + "}"},
		"suspended": {"spec: {suspend: true}", "{observedGeneration: 1, " + ready + "}"},
		"unhandled": {"metadata: {annotations: {" + requestKey + ": a}}", "{}"},
		"alias":     {"metadata: {annotations: {reconcileAt: a}}", "{}"},
		"trigger":   {"spec: {reconcileAt: now}", "{}"},
		"hen":       {"spec: {dependsOn: [{name: egg}]}", "{}"},
		"egg":       {"spec: {dependsOn: [{name: hen}, {name: absent}]}", "{}"},
	} {
		o := c.Admin.Add(object("Widget", name, ""))
		lab.Must(t, errors.Join(c.Admin.Merge(o, "%s", stored.change), c.Admin.Report(o, "%s", stored.status)))
	}
	// A spec change shows by the time of its managed fields, which counts in seconds.
	stale := object("Widget", "stale", "")
	lab.Eventually(t, "the spec is changed after the status", func() error {
		lab.Must(t, c.Admin.Merge(stale, "spec: {size: %d}", stale.GetGeneration()+10))
		fields := stale.GetManagedFields()
		return lab.Expect(!fields[0].Time.Equal(fields[1].Time), "it is in the same second")
	})
	for name, owner := range map[string]string{"twin-a": "1", "twin-b": "1", "cousin": "2"} {
		c.Admin.Add(lab.Object(`{apiVersion: v1, kind: ConfigMap, metadata: {namespace: default, name: %s, labels: {id: main},
  ownerReferences: [{apiVersion: example.com/v1, kind: Widget, name: w, uid: %q, controller: true}]}}`, name, owner))
	}
	// More than one page.
	for i := range 120 {
		c.Admin.Add(object("Mute", fmt.Sprint("m", i), ""))
	}
}

func TestScanAndMonitoring(t *testing.T) {
	c := start(t)
	storeFaults(t, c)
	config := c.Write("config.yaml", scanned)
	findings := func(args ...string) (all []string) {
		result := c.Try("statute", append([]string{"scan", "--config", config, "--enrolled", "-o", "json"}, args...)...)
		exits(t, result, 1)
		for _, f := range jsonLines[struct{ Check, Name, Severity string }](t, result.Stdout) {
			if f.Check != "" && f.Severity != "hint" {
				all = append(all, f.Name+" "+f.Check)
			}
		}
		return slices.Sorted(slices.Values(all))
	}
	atOnce := []string{
		"ahead observed-generation/ahead", "alias reconcile-request/alias", "egg depends-on/cycle", "egg depends-on/missing",
		"missing observed-generation/missing", "mutes.example.com schema/no-observed-generation", "trigger spec-trigger/set", "twin-b child-identity/duplicate",
	}
	if diff := cmp.Diff(atOnce, findings()); diff != "" {
		t.Errorf("within the threshold: %s", diff)
	}
	overdue := slices.Sorted(slices.Values(append(atOnce, "stale observed-generation/stale-ready", "unhandled reconcile-request/unhandled")))
	lab.Eventually(t, "a threshold of a second has passed", func() error {
		diff := cmp.Diff(overdue, findings("--threshold=1s"))
		return lab.Expect(diff == "", "%s", diff)
	})
	contains(t, strings.Join(strings.Fields(c.Try("statute", "scan", "--all", "--config", config).Stdout), " "),
		"mutes.example.com widgets no Enforce Enforce Enforce - Enforce", "Inactive rule observed-generation (v1 schema/no-observed-generation)", "misspelled",
		"secretives.hidden.org - no - - - - -", "configmaps widgets no - - Enforce - -", "hint: Install: install/unregistered")

	t.Log("the chart's scan reports what it may not list, and goes on")
	c.Run("kubectl", "label", "crd", "secretives.hidden.org", "statute.dev/mode=audit")
	const values = scanned + "scan: {enabled: true, interval: 1s, threshold: 1s}\nnetworkPolicy: {enabled: true}\ndashboard: {enabled: true}\nrbac: {repairGroups: [example.com]}\n"
	r := c.NewRelease().Install(values)
	scanner := r.RunDeployment("statute-scan")
	lab.Eventually(t, "the gauges are exported", func() error {
		return errors.Join(scanner.HasMetric(`statute_scan_findings{check="scan/unreadable",resource="secretives.hidden.org",severity="warning"} 1`),
			scanner.HasMetric(`statute_scan_findings{check="observed-generation/stale-ready",resource="widgets.example.com",severity="warning"} 1`),
			scanner.HasMetric(`statute_scan_findings{check="child-identity/duplicate",resource="configmaps",severity="warning"} 1`))
	})
	stale := c.Admin.Reload(object("Widget", "stale", ""))
	lab.Must(t, c.Admin.Report(stale, "{observedGeneration: %d}", stale.GetGeneration()))
	lab.Eventually(t, "a repaired object leaves the gauges", func() error {
		text := scanner.Metrics()
		return lab.Expect(text != "" && !strings.Contains(text, "stale-ready"), "%s", text)
	})

	t.Log("report reads the real log")
	lab.Must(t, denial(c.As("alice").Merge(object("Widget", "healthy", ""), "{metadata: {annotations: {reconcileAt: b}}, spec: {syncAt: now}}"), "spec-trigger/set"))
	r.AwaitLog(`"decision":"denied"`)
	report := c.Start(r.Log(), "statute", "report").Wait()
	report.Stdout = strings.Join(strings.Fields(report.Stdout), " ")
	exits(t, report, 1, "widgets.example.com spec-trigger/set alice - 1 0", "secretives.hidden.org defaults Audit", "0 skipped")

	t.Log("each metric that the alerts and the dashboard name is exported")
	c.Apply(lab.CRD("example.com", "Gadget", lab.ConditionsOnly))
	c.StartRoleAggregation()
	c.Run("statute", "retrofit", "gadgets.example.com")
	c.Write("marked/crd.yaml", lab.CRD("hidden.org", "Ungranted", lab.ConditionsOnly))
	c.Write("marked/edit/kustomization.yaml", c.Run("statute", "lint", "--patch", "--retrofit", "marked/crd.yaml"))
	c.Write("marked/kustomization.yaml", "resources: [crd.yaml]\ncomponents: [edit]")
	c.Apply(c.Run("kubectl", "kustomize", "marked"))
	lab.Eventually(t, "the leader has looked at the objects that it may", func() error {
		pod := leader(t, r)
		return errors.Join(pod.HasMetric(`statute_retrofit_unstamped_objects{resource="gadgets.example.com"} 0`),
			pod.HasMetric(`statute_retrofit_repair_forbidden{resource="ungranteds.hidden.org"} 1`))
	})
	exported := scanner.Metrics()
	for _, p := range r.Pods() {
		exported += p.Metrics()
	}
	rendered := template(c.Sandbox, values+"alerts: {enabled: true}\nserviceMonitor: {enabled: true}")
	exits(t, rendered, 0, "kind: PrometheusRule", "kind: ServiceMonitor", "statute.json")
	names := regexp.MustCompile(`statute_[a-z_]+`).FindAllString(rendered.Stdout, -1)
	for _, name := range names {
		if !regexp.MustCompile(`(?m)^` + name + `[ {]`).MatchString(exported) {
			t.Errorf("%s is not exported", name)
		}
	}
	if len(names) < 20 {
		t.Errorf("found only %v", names)
	}
}
