package presets_test

import (
	"strings"
	"testing"

	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/presets"
)

func TestEachPresetIsAValidPolicyAndOperator(t *testing.T) {
	for _, name := range presets.Names() {
		policy, err := presets.Read(name)
		if err == nil {
			_, err = config.Parse([]byte("policies:\n  p:\n    " + strings.ReplaceAll(string(policy), "\n", "\n    ")))
		}
		if err == nil {
			_, err = presets.ReadOperator(name)
		}
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
