// Demo shows the checks and the retrofit on a real API server. It fails unless each step does what it says.
package main

import (
	"flag"
	"fmt"

	"github.com/statute-dev/statute/e2e/lab"
)

const values = `config:
  policies:
    shop:
      mode: Audit
      match: [{groups: [example.com]}]
      rules:
        childIdentity:
          labels: [example.com/child-id]
          children: [{groups: [""], resources: [configmaps]}]
`

func main() {
	stay := flag.Bool("stay", false, "show nothing, and keep a cluster for the tutorial until interrupted")
	flag.Parse()
	lab.Prepare()
	lab.Main(func(t lab.T) {
		fmt.Println("Starting etcd, kube-apiserver and cert-manager's controllers.")
		cluster := lab.Start(t)
		cluster.LinkExamples()
		cluster.StartRoleAggregation()
		certManager := cluster.StartCertManager()
		d := &demo{Release: cluster.NewRelease(), shown: map[string]bool{}}
		if *stay {
			d.Install(lab.Read(t, lab.Root(t, "examples", "values.yaml"))).ServeLogs()
			fmt.Printf("\nStatute is installed with examples/values.yaml, and runs until Ctrl-C. Its decisions follow. In another shell:\n\n"+
				"  export KUBECONFIG=%s PATH=%s:%s:$PATH\n\nTo change the config, use helm upgrade with --reuse-values.\n\n",
				cluster.Kubeconfig(), lab.Root(t, "bin"), lab.Root(t, ".tools", "bin"))
			d.follow()
			return
		}
		cluster.Apply(lab.Read(t, lab.Root(t, "examples", "widgets", "crd.yaml")))
		fmt.Printf("Installing the chart with helm, and running its two replicas. The values:\n\n%s", values)
		d.Install(values).ServeLogs()
		d.showRollout()
		d.showChecks()
		d.showRetrofit(certManager)
		d.showFailure()
		fmt.Println("\nEach step did what it says.")
	})
}
