package main

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/statute-dev/statute/e2e/lab"
)

// audit starts a replica on many CRDs and exceptions, and then has doctor look at it.
func audit(t lab.T, m method) {
	const manyExceptions = 100
	c := lab.Start(t)
	installMany(c, 0, manyCRDs)
	var exceptions []string
	for i := range manyExceptions {
		exceptions = append(exceptions, fmt.Sprintf("not-yet-migrated-team-%[1]d: {reason: see the ticket, until: 2099-01-01, namespaces: [team-%[1]d]}", i))
	}
	r := install(c, "config: {exceptions: {"+strings.Join(exceptions, ", ")+"}, "+strings.TrimPrefix(platformConfig(), "{"))
	lab.Eventually(t, "doctor passes", func() error {
		result := c.Try("statute", "doctor")
		return lab.Expect(result.Status == 0, "%s", result.Text())
	})
	fmt.Printf("\nA replica that starts with 1,000 CRDs and 100 exceptions: %d enrolled lines, %d KB of log, %s dropped\n",
		strings.Count(r.Log(), `"msg":"enrolled"`), len(r.Log())/1000, regexp.MustCompile(`(?m)^statute_decision_log_dropped_total (.*)`).FindStringSubmatch(r.Pods()[0].Metrics())[1])

	var doctor, list, raw []float64
	timed := func(to *[]float64, program string, args ...string) {
		start := time.Now()
		c.Run(program, args...)
		*to = append(*to, time.Since(start).Seconds())
	}
	for range m.runs {
		timed(&doctor, "statute", "doctor")
		timed(&list, "kubectl", "get", "crds", "-o", "name")
		timed(&raw, "kubectl", "get", "--raw", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions")
	}
	median := quantile(doctor, 0.5)
	fmt.Printf("doctor on them: %.2f s, which is %.2f times kubectl get crds -o name, and %.2f times fetching the list without decoding it\n",
		median, median/quantile(list, 0.5), median/quantile(raw, 0.5))
}
