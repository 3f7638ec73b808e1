package e2e_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	reportsv1alpha1 "github.com/openreports/reports-api/apis/openreports.io/v1alpha1"

	"github.com/statute-dev/statute/e2e/lab"
)

func TestFindingsAreKeptAsOpenReports(t *testing.T) {
	t.Parallel()
	c := lab.Start(t)
	c.Apply(lab.ModuleFiles(t, "github.com/openreports/reports-api", "config/crd/*.yaml")...)
	c.Apply(lab.CRD("example.com", "Widget", lab.Slotted), lab.CRD("example.com", "Mute", lab.Slotless))
	trigger := c.Admin.Add(object("Widget", "trigger", "reconcileAt: now"))
	c.ServingSecret("own")
	r := c.NewRelease()
	r.Upgrade(enforceAll + "\ntls: {existingSecret: own}\nscan: {enabled: true, interval: 1s, reports: true}")

	t.Log("what scan prints is valid under the real CRDs")
	printed := c.Try("statute", "scan", "--enrolled", "-o", "openreports")
	exits(t, printed, 1)
	contains(t, c.Pipe(printed.Stdout, "kubectl", "create", "--dry-run=server", "--validate=strict", "-o", "name", "-f", "-"),
		"clusterreport.openreports.io/statute", "\nreport.openreports.io/statute")

	t.Log("the chart's scan stores the reports, and follows the findings")
	r.RunDeployment("statute-scan")
	await := func(want ...string) {
		t.Helper()
		lab.Eventually(t, "the reports are up to date", func() error {
			var stored reportsv1alpha1.ReportList
			lab.Must(t, json.Unmarshal([]byte(c.Run("kubectl", "get", "clusterreports,reports", "-A", "-o", "json")), &stored))
			var got []string
			for _, report := range stored.Items {
				for _, result := range report.Results {
					if result.Result != "pass" && result.Severity != "info" {
						got = append(got, fmt.Sprint(report.Namespace, "/", result.Subjects[0].Name, " ", result.Rule, " ", result.Result))
					}
				}
			}
			return lab.Expect(slices.Equal(got, want), "they have %q", got)
		})
	}
	const withoutField = "/mutes.example.com schema/no-observed-generation warn"
	await(withoutField, "default/trigger spec-trigger/set fail")
	lab.Must(t, c.Admin.Merge(trigger, "spec: {reconcileAt: null}"))
	await(withoutField)

	t.Log("they go when they are switched off")
	c.StartGarbageCollector()
	r.Upgrade(enforceAll + "\ntls: {existingSecret: own}")
	await()
}
