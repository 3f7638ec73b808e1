package e2e_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/statute-dev/statute/e2e/lab"
	"github.com/statute-dev/statute/internal/ruletest/writes"
)

// The API server compiles each expression when it is stored, with type and cost checks of its own.
func TestTheAPIServerAcceptsWhatIsGenerated(t *testing.T) {
	t.Parallel()
	c := lab.Start(t)
	accept := func(t *testing.T, config, crds string) {
		s := c.For(t)
		for _, flag := range []string{"--builtin", "--webhook-url=https://127.0.0.1:1"} {
			if rendered := s.Run("statute", "render", flag, "--config", config, "--crds", crds); strings.Contains(rendered, "kind:") {
				s.Pipe(rendered, "kubectl", "create", "--dry-run=server", "--validate=false", "-f", "-")
			}
		}
	}
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			s, err := writes.New(seed)
			lab.Must(t, err)
			accept(t, c.Write("config.json", string(s.Config)), c.Write("crds.json", string(s.CRDs)))
		})
	}
	t.Run("all presets", func(t *testing.T) {
		presets, err := filepath.Glob(lab.Root(t, "internal", "presets", "*.yaml"))
		lab.Must(t, errors.Join(err, lab.Expect(len(presets) > 0, "there are no presets")))
		config, crds := "policies:\n", lab.CertManagerCRDs(t)
		for _, path := range presets {
			name := strings.TrimSuffix(filepath.Base(path), ".yaml")
			config += fmt.Sprintf("  %s: {preset: %[1]s, mode: Enforce, match: [{groups: [%[1]s.example.com, %[1]s.io]}]}\n", name)
			crds = append(crds, lab.CRD(name+".example.com", "Widget", lab.Slotted, lab.ConditionsOnly))
		}
		accept(t, c.Write("config.yaml", config), c.Write("crds.yaml", strings.Join(crds, "\n---\n")))
	})
}
