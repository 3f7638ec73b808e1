// Bench measures what Statute costs on a real API server, as ratios within one run.
package main

import (
	"flag"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/statute-dev/statute/e2e/lab"
)

func main() {
	var m method
	flag.IntVar(&m.runs, "runs", 5, "runs whose median is reported")
	flag.IntVar(&m.writes, "writes", 300, "writes of each kind in a run; fewer for large objects and for each cell of the matrix")
	parts := flag.String("parts", "matrix,retrofit,latency,large,stall,scale,audit,memory", "what to measure")
	flag.StringVar(&m.profiles, "profiles", "", "folder for CPU profiles of the API server, taken after the measurements")
	peer := flag.Bool("peer", false, "be the webhook that Statute is compared with")
	flag.Parse()
	if *peer {
		servePeer()
		return
	}
	lab.Prepare()
	lab.Main(func(t lab.T) {
		if m.runs < 1 || m.writes < 5 {
			t.Fatalf("-runs must be at least 1, and -writes at least 5")
		}
		fmt.Printf("%s/%s, %d cores, %s\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), strings.TrimSpace(lab.NewSandbox(t).Run("kube-apiserver", "--version")))
		wanted := strings.Split(*parts, ",")
		for _, part := range []struct {
			name string
			run  func(lab.T, method)
		}{{"matrix", timeMatrix}, {"retrofit", retrofit}, {"latency", latency}, {"large", latencyOfLarge}, {"stall", stall}, {"scale", scale}, {"audit", audit}, {"memory", memory}} {
			if slices.Contains(wanted, part.name) {
				// Each part ends its servers before the next begins.
				lab.Scope(t, func(t lab.T) { part.run(t, m) })
			}
		}
	})
}
