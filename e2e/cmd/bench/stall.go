package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/statute-dev/statute/e2e/lab"
)

// takeUp is how long the API server needs to notice a changed webhook configuration or policy. Nothing shows when it has.
const takeUp = 1500 * time.Millisecond

// stall times the first status write after another CRD is enrolled, in which the API server compiles what has changed.
func stall(t lab.T, m method) {
	const handmade = "handmade.example.com"
	c := lab.Start(t)
	c.Apply(slotted("Plain"), enrolled(slotted("Governed")), lab.CRD(handmade, "Widget", lab.Slotted), handWritten(handmade))
	plain := statusWrite(c, target(c, "Plain", "o", 2000), conforming)
	governed := statusWrite(c, target(c, "Governed", "o", 2000), conforming)
	byHand := statusWrite(c, targetIn(c, handmade, "Widget", "o", 2000), conforming)
	install(c, "config: "+platformConfig())

	fmt.Print("\nThe first status write after an enrolment\n\n| CRDs | Admission | ms | Usual writes |\n|---|---|---|---|\n")
	installed := 0
	for _, crds := range []int{10, 100, manyCRDs} {
		installMany(c, installed, crds)
		installed = crds
		var ofStatute, ofPolicy []float64
		for run := range m.runs {
			kind := fmt.Sprintf("New%dx%dx", crds, run)
			ofStatute = append(ofStatute, firstWriteAfter(governed, func() { enrol(c, kind) }))
			ofPolicy = append(ofPolicy, firstWriteAfter(byHand, func() { addToPolicy(c, kind) }))
		}
		plain.p50 = nil
		method{runs: 1, writes: m.writes}.interleave(plain)
		report := func(admission string, stalls []float64) {
			median := quantile(stalls, 0.5)
			fmt.Printf("| %d | %s | %.0f | %.0f |\n", crds, admission, median, median/plain.p50[0])
		}
		report("Statute", ofStatute)
		report("a hand-written policy", ofPolicy)
	}
}

func firstWriteAfter(a *arm, change func()) float64 {
	a.write()
	change()
	time.Sleep(takeUp)
	return a.write()
}

// enrol waits for the registration without a write, which would take the stall.
func enrol(c *lab.Cluster, kind string) {
	c.Apply(enrolled(slotted(kind)))
	for _, configuration := range []string{"mutatingwebhookconfigurations", "validatingwebhookconfigurations"} {
		lab.Eventually(c.T, kind+" is registered", func() error {
			stored, err := c.Kube.RESTClient().Get().AbsPath("/apis/admissionregistration.k8s.io/v1", configuration, lab.ReleaseName).DoRaw(c.T.Context())
			return lab.Expect(err == nil && strings.Contains(string(stored), strings.ToLower(kind)), "it is not: %v", err)
		})
	}
}

func addToPolicy(c *lab.Cluster, kind string) {
	rule := fmt.Sprintf(`{"apiGroups":["other.example.com"],"apiVersions":["v1"],"operations":["UPDATE"],"resources":["%ss/status"]}`, strings.ToLower(kind))
	c.Run("kubectl", "patch", "validatingadmissionpolicy", "generation", "--type=json",
		"--patch", `[{"op":"add","path":"/spec/matchConstraints/resourceRules/-","value":`+rule+`}]`)
}
